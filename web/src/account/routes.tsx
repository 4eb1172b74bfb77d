import type { Route } from "../router";
import { Settings } from "../screens/Settings";

/** The account's screens. Others link to the first two, with the way back in `?next=`. */
export const ACCOUNT_ROUTES: Route[] = [
  ["/sign-in", () => <Settings />],
  ["/register", () => <Settings />],
];
