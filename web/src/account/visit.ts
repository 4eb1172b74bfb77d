// A visit to an OpenID Connect provider takes the browser away, so what is needed to finish it is stored.

import { newId } from "../api/id";
import { guestName } from "../api/session";
import type { ProviderVisit } from "../gen/taheet/accounts/v1/openid_pb";
import { stored } from "../stored";
import { ownProviders, providers } from "./services";

export interface Visit {
  providerId: string;
  secret: string;
  requestId: string;
  linking: boolean;
  next: string;
}

export const visit = stored<Visit | null>("provider-visit", null);

function depart(started: ProviderVisit | undefined, purpose: Pick<Visit, "providerId" | "linking" | "next">): void {
  if (!started) return;
  visit.value = { ...purpose, secret: started.secret, requestId: newId() };
  location.assign(started.url);
}

export async function signInWith(providerId: string, next: string): Promise<void> {
  const started = await providers.startProviderSignIn({ providerId, displayName: guestName() });
  depart(started.visit, { providerId, linking: false, next });
}

export async function link(providerId: string, next: string, password = ""): Promise<void> {
  const started = await ownProviders.startProviderLink({ providerId, password });
  depart(started.visit, { providerId, linking: true, next });
}
