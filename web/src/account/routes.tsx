import type { Route } from "../router";
import { Devices } from "./Devices";
import { Forgot, RedeemCode } from "./Forgot";
import { ResetPassword, VerifyEmail } from "./mailLinks";
import { ProviderReturn } from "./ProviderReturn";
import { Register, SignIn } from "./SignIn";
import "../styles/account.css";

/** The account's screens. Others link to the first two, with the way back in `?next=`. */
export const ACCOUNT_ROUTES: Route[] = [
  ["/sign-in", () => <SignIn />],
  ["/register", () => <Register />],
  ["/account/forgot", () => <Forgot />],
  ["/account/code", () => <RedeemCode />],
  ["/account/reset", () => <ResetPassword />],
  ["/account/verify", () => <VerifyEmail />],
  ["/account/return/*", () => <ProviderReturn />],
  ["/account/devices", () => <Devices />],
];
