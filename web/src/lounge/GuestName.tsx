// Friends will look for each other by name, so a guest is asked for one on the way into a Lounge.

import { accounts } from "../api/services";
import { isRegistered, keepTokens, session } from "../api/session";
import { Text } from "../parts/fields";
import { account } from "../words/account";

export function GuestName() {
  if (isRegistered.value) return null;
  return <Text label={account.name()} name="guest" dir="auto" defaultValue={session.value?.name} />;
}

export async function keepGuestName(field: (name: string) => string): Promise<void> {
  const displayName = field("guest").trim();
  if (displayName && displayName !== session.value?.name) keepTokens(await accounts.rename({ displayName }));
}
