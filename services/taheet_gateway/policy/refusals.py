"""The refusals of a request that cannot be read, worded alike whatever carried it."""

from taheet_gateway import metrics
from taheet_platform.refusals import Common, Refusal


def malformed(cause: str) -> Refusal:
    return Refusal(Common.MALFORMED_REQUEST, f"The request could not be decoded: {cause}.")


def too_large(max_bytes: int) -> Refusal:
    metrics.LIMITED.labels("message_size").inc()
    return Refusal(Common.MESSAGE_TOO_LARGE, f"The request is over {max_bytes} bytes.", max_bytes=max_bytes)
