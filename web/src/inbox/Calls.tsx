// The inbox as every screen shows it: a bell in the header, and in the bar the latest thing that will not wait.

import { Bell, X } from "lucide-preact";
import { playerId } from "../api/session";
import { Count } from "../parts/figures";
import { useServerNow } from "../parts/measure";
import { common } from "../words/common";
import { inbox as words } from "../words/inbox";
import { Answers } from "./Answers";
import { contentOf, invitesToLounge, isUrgent } from "./content";
import { markRead, unread, waiting } from "./current";

export function InboxLink() {
  if (!playerId.value) return null;
  return (
    <a class="icon counted" href="/inbox" aria-label={unread.value ? words.unread({ n: unread.value }) : words.title()}>
      <Bell />
      <Count of={unread.value} />
    </a>
  );
}

export function UrgentCall() {
  const now = useServerNow(15_000);
  const call = waiting.value.find((each) => isUrgent(each) && each.expiresAtMs > now);
  const content = call && contentOf(call);
  if (!call || !content) return null;
  const { icon: Icon, text, note, to } = content;
  return (
    <div class="concern urgent call">
      <Icon />
      <p class="lines" role="status">
        <b>{text}</b>
        {note && <small>{note}</small>}
      </p>
      {invitesToLounge(call) ? (
        <Answers notification={call} />
      ) : (
        <>
          <a class="button primary" href={to}>
            {words.open()}
          </a>
          <button type="button" class="icon" aria-label={common.close()} onClick={() => markRead([call])}>
            <X />
          </button>
        </>
      )}
    </div>
  );
}
