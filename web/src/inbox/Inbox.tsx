import { useEffect, useState } from "preact/hooks";
import { useLoad, useReloadOn } from "../api/hooks";
import { announcements } from "../bulletin/current";
import { RequestAnswers } from "../friends/Befriend";
import { type Notification, NotificationKind } from "../gen/taheet/social/v1/inbox_pb";
import { moment } from "../language/format";
import { PagedList } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { inbox, social } from "../player/store";
import { PushOffer } from "../push/PushOffer";
import { inSight } from "../sight";
import { friends } from "../words/friends";
import { inbox as words } from "../words/inbox";
import { push } from "../words/push";
import { Answers } from "./Answers";
import { contentOf, invitesToLounge } from "./content";
import { markRead, refreshInbox } from "./current";

function Entry({ notification, fresh }: { notification: Notification; fresh: boolean }) {
  const content = contentOf(notification);
  if (!content) return null;
  const { icon: Icon, text, note, to } = content;
  const asker = notification.kind === NotificationKind.FRIEND_REQUEST ? notification.sender : undefined;
  const invites = invitesToLounge(notification);
  const Row = to && !asker && !invites ? "a" : "div";
  return (
    <Row class={fresh ? "row entry mine" : "row entry"} href={Row === "a" ? to : undefined}>
      <Icon />
      <span class="lines">
        <b>{text}</b>
        {note && <small>{note}</small>}
        <small>{moment(notification.createdAtMs)}</small>
      </span>
      {fresh && <span class="tag gold">{words.fresh()}</span>}
      {invites && <Answers notification={notification} />}
      {asker && <RequestAnswers playerId={asker.playerId} />}
    </Row>
  );
}

/** Seeing it is reading it. What was unread stays marked for as long as the screen is open. */
export function Inbox() {
  const loading = useLoad(refreshInbox);
  useReloadOn(`${social.value?.inboxVersion} ${announcements.value.map((each) => each.announcementId)}`, loading);
  const [fresh, setFresh] = useState<string[]>([]);
  // The store's copy is kept current only while something is unread, so it waits for a fresh one.
  const all = loading.data && inbox.value;
  useEffect(() => {
    const unread = all?.filter(({ read }) => !read) ?? [];
    if (!inSight.value || !unread.length) return;
    setFresh((old) => [...old, ...unread.map(({ notificationId }) => notificationId)]);
    markRead(unread);
  }, [all, inSight.value]);
  const known = all?.filter(contentOf);
  return (
    <Page title={words.title()} back="/" shows="inbox">
      <PagedList
        from={{ ...loading, data: known }}
        empty={words.empty()}
        onward={["/friends/add", friends.addSome()]}
        keyOf={(each) => each.notificationId}
      >
        {(each) => <Entry notification={each} fresh={fresh.includes(each.notificationId)} />}
      </PagedList>
      {known?.some(invitesToLounge) && <PushOffer text={push.forFriends()} />}
    </Page>
  );
}
