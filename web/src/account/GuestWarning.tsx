import { isRegistered, session } from "../api/session";
import { whole } from "../language/format";
import { wallet } from "../player/store";
import { account } from "../words/account";
import { onward } from "./next";

/** Stands before every form that would sign a guest's browser in as somebody else. */
export function GuestWarning({ next }: { next?: string }) {
  const guest = session.value;
  if (!guest || isRegistered.value) return null;
  const coins = wallet.value?.wallet?.available;
  return (
    <div class="caution">
      <p>
        {account.signInWarning({ name: guest.name })} {coins !== undefined && account.guestCoins({ n: whole(coins) })}
      </p>
      <a class="link" href={onward("/register", next)}>
        {account.keepGuest()}
      </a>
    </div>
  );
}
