import { createClient } from "@connectrpc/connect";
import { useLoad } from "../api/hooks";
import { accounts } from "../api/services";
import { authorising, playerId, signIns } from "../api/session";
import { transport } from "../api/transport";
import { DeviceService } from "../gen/taheet/accounts/v1/devices_pb";
import { OpenIdService } from "../gen/taheet/accounts/v1/openid_pb";
import { RecoveryService } from "../gen/taheet/accounts/v1/recovery_pb";
import { PrivacyService } from "../gen/taheet/accounts/v1/safety_pb";
import { me } from "../player/store";

const asPlayer = transport(authorising);
// Someone who is getting an account back must not be made a guest on the way.
const asAnyone = transport();

export const devices = createClient(DeviceService, asPlayer);
export const ownRecovery = createClient(RecoveryService, asPlayer);
export const recovery = createClient(RecoveryService, asAnyone);
export const ownProviders = createClient(OpenIdService, asPlayer);
export const providers = createClient(OpenIdService, asAnyone);
export const privacy = createClient(PrivacyService, asAnyone);

export const useSignInOptions = () => useLoad((signal) => signIns.getSignInOptions({}, { signal }));

/** Shows a change at once. If this fails, the player's stream brings the same. */
export async function refreshMe(): Promise<void> {
  const fresh = playerId.peek() ? await accounts.getMe({}).catch(() => undefined) : undefined;
  if (fresh && fresh.account?.playerId === playerId.peek()) me.value = fresh;
}
