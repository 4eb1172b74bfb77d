// The steps between being strangers and being friends.

import { UserPlus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { friendships } from "../api/services";
import { Relation } from "../gen/taheet/social/v1/friends_pb";
import { useAction } from "../parts/notices";
import { friends as words } from "../words/friends";
import { inbox } from "../words/inbox";
import { refreshFriends, relationTo } from "./lists";
import { type Named, PersonLink } from "./Person";

type Step = (request: { playerId: string }) => Promise<unknown>;

/** Also after a refusal, which means that the other player has moved first. */
function useStep(playerId: string) {
  const [busy, run] = useAction();
  return (step: Step) => ({
    type: "button" as const,
    "aria-busy": busy,
    onClick: () => run(() => step({ playerId }).finally(refreshFriends)),
  });
}

export function RequestAnswers({ playerId }: { playerId: string }) {
  const taking = useStep(playerId);
  return (
    <div class="buttons answers">
      <button class="button primary" {...taking(friendships.acceptFriendRequest)}>
        {inbox.accept()}
      </button>
      <button class="button" {...taking(friendships.declineFriendRequest)}>
        {inbox.decline()}
      </button>
    </div>
  );
}

/** The next step with this player. Its screen must call `useFriends`. */
export function Befriend({ playerId }: { playerId: string }) {
  const taking = useStep(playerId);
  switch (relationTo(playerId)) {
    case Relation.FRIENDS:
      return <span class="tag gold">{words.isFriend()}</span>;
    case Relation.REQUEST_RECEIVED:
      return <RequestAnswers playerId={playerId} />;
    case Relation.REQUEST_SENT:
      return (
        <button class="button slim" {...taking(friendships.withdrawFriendRequest)}>
          {words.withdraw()}
        </button>
      );
    default:
      return (
        <button class="button slim" {...taking(friendships.sendFriendRequest)}>
          <UserPlus />
          {words.add()}
        </button>
      );
  }
}

export function awaitedText(playerId: string): string | undefined {
  const relation = relationTo(playerId);
  if (relation === Relation.REQUEST_SENT) return words.waiting();
  return relation === Relation.REQUEST_RECEIVED ? words.asksYou() : undefined;
}

export function People<Who extends Named>({ people, note }: { people: Who[]; note?(who: Who): ComponentChildren }) {
  return (
    <ul class="list">
      {people.map((who) => (
        <li key={who.playerId} class="row entry">
          <PersonLink who={who}>{awaitedText(who.playerId) ?? note?.(who)}</PersonLink>
          <Befriend playerId={who.playerId} />
        </li>
      ))}
    </ul>
  );
}
