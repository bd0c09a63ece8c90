"""An error's details, as every transport sends them."""

from google.protobuf.any_pb2 import Any
from google.rpc import error_details_pb2

from speedbonbon.service.base.errors import ServiceError

_DOMAIN = "speedbonbon"


def details_of(error: ServiceError) -> list[Any]:
    # Libraries keep an error in a cycle, and its frames hold the request, which may be megabytes.
    error.__traceback__ = error.__context__ = None
    info = error_details_pb2.ErrorInfo(reason=error.reason, domain=_DOMAIN, metadata=error.details)
    details = [Any()]
    details[0].Pack(info)
    if error.retry_ms is not None:
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(error.retry_ms)
        details.append(Any())
        details[1].Pack(retry)
    return details
