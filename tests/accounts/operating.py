"""Steps that operators take, for the tests that need them."""

from taheet_platform.clock import now_ms
from taheet_platform.ids import new_id
from taheet_proto.accounts.v1 import announcements_pb2, bulletin_pb2, operator_log_pb2
from taheet_proto.accounts.v1 import operators_pb2 as pb
from taheet_proto.api.v1.api_pb2 import ROLE_SUPPORT


def announcement(**fields):
    usual = {"announcement_id": new_id(), "arabic": "صيانة الليلة", "english": "Maintenance tonight"}
    return bulletin_pb2.PutAnnouncementRequest(
        announcement=usual | {"ends_at_ms": now_ms() + 3600_000} | fields, reason="A test"
    )


async def use_operators_calls(call, provider):
    """Each of the calls about operators, their log and the bulletin, once."""
    await call(pb.AddOperatorRequest(name="huda", role=ROLE_SUPPORT, email="huda@staff.test"))
    made = await call(pb.CreateOperatorTokenRequest(token_id=new_id(), operator_name="huda"))
    visit = (await call(pb.StartOperatorSignInRequest(provider_id="local"))).visit
    url = await provider.answer(visit, sub="huda@staff.test")
    signed_in = await call(pb.FinishOperatorSignInRequest(secret=visit.secret, return_url=url))
    action_id, put = new_id(), announcement()
    for request in (
        operator_log_pb2.BeginActionRequest(
            action_id=action_id, credential=made.credential, role=ROLE_SUPPORT
        ),
        operator_log_pb2.EndActionRequest(action_id=action_id),
        pb.WhoAmIRequest(),
        pb.ListOperatorsRequest(),
        pb.ListOperatorProvidersRequest(),
        pb.ListOperatorTokensRequest(operator_name="huda"),
        pb.ListActionsRequest(),
        pb.ListActionsRequest(operator_name="huda"),
        pb.ListActionsRequest(player_id=new_id()),
        pb.ListActionsRequest(method="BanPlayer"),
        pb.ListActionsRequest(action_id=action_id),
        pb.ListActionsRequest(changes_only=True),
        pb.ListActionsRequest(since_ms=1, until_ms=2),
        pb.VerifyLogRequest(),
        pb.SignOutOperatorRequest(credential=signed_in.credential),
        pb.RevokeOperatorTokenRequest(token_id=made.token.token_id),
        pb.UpdateOperatorRequest(name="huda", unlink=True),
        pb.RemoveOperatorRequest(name="huda"),
        put,
        announcements_pb2.GetAnnouncementsRequest(),
        bulletin_pb2.ListAnnouncementsRequest(),
        bulletin_pb2.RemoveAnnouncementRequest(announcement_id=put.announcement.announcement_id),
        bulletin_pb2.SetMinimumClientVersionRequest(version="0.1"),
        bulletin_pb2.GetMinimumClientVersionRequest(),
        bulletin_pb2.GetBulletinRequest(),
    ):
        await call(request)
