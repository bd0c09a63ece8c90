cdef extern from "engine/kernel/paths.h" nogil:
    ctypedef enum Path:
        PATH_PORTABLE
        PATH_AVX2

    bint avx2_runs_here()


cdef inline dict runnable_paths():
    """The paths that this processor can run, by name. The last is the fastest."""
    paths = {"portable": PATH_PORTABLE}
    if avx2_runs_here():
        paths["avx2"] = PATH_AVX2
    return paths
