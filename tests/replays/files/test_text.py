import pytest

from speedbonbon.replays.files.text import InputError, printable, read_text, read_toml


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_unicode_encoding_and_line_end_reads_alike(tmp_path, encoding, mark):
    path = tmp_path / "saved"
    path.write_bytes(f"{mark}Zoë\r\n🍬\rend\n".encode(encoding))
    assert read_text(path) == "Zoë\n🍬\nend\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "saved: No such file"),
        (b"a = 1\nb = 'Zo\xeb'", "saved, line 2: some bytes are not text"),
        (b"a = 1\nb = ", "saved: not valid TOML"),
    ],
)
def test_an_error_names_the_file_and_the_cause(tmp_path, content, message):
    path = tmp_path / "saved"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_toml(path)


def test_only_what_could_steer_a_terminal_is_escaped():
    assert printable("Zoë 飴\x1b[2J\n\u202e\x9b\ud800") == r"Zoë 飴\x1b[2J\n\u202e\x9b\ud800"
