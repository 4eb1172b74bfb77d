"""The handlers of OperatorService and OperatorSignInService."""

from dataclasses import asdict, dataclass

from taheet_accounts.operators.credentials import Credentials, Holder
from taheet_accounts.operators.log import DONE, ActionLog, Entry, Filter, Seal
from taheet_accounts.operators.roster import SHARED, Operator, Roster
from taheet_accounts.operators.sign_in import SIGN_IN_MS, OperatorSignIns
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.accounts.v1 import operators_pb2 as pb
from taheet_proto.accounts.v1.accounts_pb2 import Provider
from taheet_proto.accounts.v1.openid_pb2 import ProviderVisit
from taheet_proto.api.v1.api_pb2 import Role
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class RosterHandlers:
    roster: Roster
    credentials: Credentials
    actions: ActionLog

    async def who_am_i(self, request: pb.WhoAmIRequest, caller: Caller) -> pb.WhoAmIResponse:
        name = caller.operator_name
        return pb.WhoAmIResponse(name=name, role=caller.operator_role, shared=name == SHARED)

    async def list_operators(
        self, request: pb.ListOperatorsRequest, caller: Caller
    ) -> pb.ListOperatorsResponse:
        operators = await self.roster.everyone(with_removed=request.with_removed)
        return pb.ListOperatorsResponse(operators=map(_operator, operators))

    async def add_operator(self, request: pb.AddOperatorRequest, caller: Caller) -> pb.AddOperatorResponse:
        added = await self.roster.add(request.name, _role(request.role), request.email, caller.action_id)
        return pb.AddOperatorResponse(operator=_operator(added))

    async def update_operator(
        self, request: pb.UpdateOperatorRequest, caller: Caller
    ) -> pb.UpdateOperatorResponse:
        updated = await self.roster.update(
            request.name,
            request.role and _role(request.role),
            request.email if request.HasField("email") else None,
            unlink=request.unlink,
            by=caller.operator_name,
            action_id=caller.action_id,
        )
        return pb.UpdateOperatorResponse(operator=_operator(updated))

    async def remove_operator(
        self, request: pb.RemoveOperatorRequest, caller: Caller
    ) -> pb.RemoveOperatorResponse:
        await self.roster.remove(request.name, by=caller.operator_name, action_id=caller.action_id)
        return pb.RemoveOperatorResponse()

    async def list_operator_tokens(
        self, request: pb.ListOperatorTokensRequest, caller: Caller
    ) -> pb.ListOperatorTokensResponse:
        tokens = await self.credentials.tokens(request.operator_name, _holder(caller))
        return pb.ListOperatorTokensResponse(tokens=(pb.OperatorToken(**asdict(each)) for each in tokens))

    async def create_operator_token(
        self, request: pb.CreateOperatorTokenRequest, caller: Caller
    ) -> pb.CreateOperatorTokenResponse:
        token, credential = await self.credentials.create(
            checked_id("token_id", request.token_id),
            request.operator_name,
            request.label,
            request.days,
            _holder(caller),
            caller.action_id,
        )
        return pb.CreateOperatorTokenResponse(token=pb.OperatorToken(**asdict(token)), credential=credential)

    async def revoke_operator_token(
        self, request: pb.RevokeOperatorTokenRequest, caller: Caller
    ) -> pb.RevokeOperatorTokenResponse:
        await self.credentials.revoke(checked_id("token_id", request.token_id), _holder(caller))
        return pb.RevokeOperatorTokenResponse()

    async def list_actions(self, request: pb.ListActionsRequest, caller: Caller) -> pb.ListActionsResponse:
        method = request.method.strip().rpartition("/")[2]
        if method and not method.isalnum():
            raise invalid("method", "must be the name of a call, such as BanPlayer")
        wanted = Filter(
            await self.roster.name_in_log(request.operator_name),
            request.player_id and checked_id("player_id", request.player_id),
            method,
            request.action_id and checked_id("action_id", request.action_id),
            request.changes_only,
            request.since_ms,
            request.until_ms,
        )
        size = paging.page_size(request.page_size)
        (before,) = paging.read_page_token(request.page_token, int) or (None,)
        entries = await self.actions.actions(wanted, before, size + 1)
        return pb.ListActionsResponse(
            actions=map(_action, entries[:size]),
            next_page_token=paging.page_token(entries[size - 1].number) if len(entries) > size else "",
        )

    async def verify_log(self, request: pb.VerifyLogRequest, caller: Caller) -> pb.VerifyLogResponse:
        after = Seal(*paging.read_page_token(request.page_token, int, str) or ())
        check = await self.actions.check(after, Seal.read(request.seal))
        return pb.VerifyLogResponse(
            broken_at=check.broken_at,
            sound_entries=check.sound.number,
            seal=str(check.sound),
            next_page_token=paging.page_token(*check.sound) if check.more else "",
        )


@dataclass(frozen=True)
class OperatorSignInHandlers:
    sign_ins: OperatorSignIns

    async def list_operator_providers(
        self, request: pb.ListOperatorProvidersRequest, caller: Caller
    ) -> pb.ListOperatorProvidersResponse:
        configs = (each.config for each in self.sign_ins.providers.values())
        return pb.ListOperatorProvidersResponse(
            providers=(Provider(provider_id=each.id, name=each.name) for each in configs)
        )

    async def start_operator_sign_in(
        self, request: pb.StartOperatorSignInRequest, caller: Caller
    ) -> pb.StartOperatorSignInResponse:
        url, secret = await self.sign_ins.start(request.provider_id)
        return pb.StartOperatorSignInResponse(visit=ProviderVisit(url=url, secret=secret))

    async def finish_operator_sign_in(
        self, request: pb.FinishOperatorSignInRequest, caller: Caller
    ) -> pb.FinishOperatorSignInResponse:
        operator, credential = await self.sign_ins.finish(request.secret, request.return_url, caller.address)
        return pb.FinishOperatorSignInResponse(
            operator=_operator(operator), credential=credential, expires_in_ms=SIGN_IN_MS
        )

    async def sign_out_operator(
        self, request: pb.SignOutOperatorRequest, caller: Caller
    ) -> pb.SignOutOperatorResponse:
        await self.sign_ins.sign_out(request.credential, caller.address)
        return pb.SignOutOperatorResponse()


def _role(role: int) -> int:
    if role not in Role.values()[1:]:
        raise invalid("role", "must be viewer, support, moderator or administrator")
    return role


def _holder(caller: Caller) -> Holder:
    return Holder(caller.operator_name, caller.operator_role)


def _operator(operator: Operator) -> pb.Operator:
    return pb.Operator(
        name=operator.name,
        role=Role.ValueType(operator.role),
        email=operator.email or "",
        issuer=operator.issuer or "",
        added_at_ms=operator.added_at_ms,
        last_seen_at_ms=operator.last_seen_at_ms,
        removed=operator.removed,
    )


def _action(entry: Entry) -> pb.Action:
    outcomes = {"": pb.ACTION_OUTCOME_UNSPECIFIED, DONE: pb.ACTION_OUTCOME_DONE}
    return pb.Action(
        number=entry.number,
        action_id=entry.action_id,
        at_ms=entry.at_ms,
        operator_name=entry.operator_name,
        role=Role.ValueType(entry.role),
        method=f"{entry.service}/{entry.method}",
        changes=entry.changes,
        player_id=entry.player_id,
        reason=entry.reason,
        details=entry.details,
        outcome=outcomes.get(entry.outcome, pb.ACTION_OUTCOME_REFUSED),
        refusal="" if entry.outcome in outcomes else entry.outcome,
        address=entry.address,
        token_id=entry.token_id,
    )
