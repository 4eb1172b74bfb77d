// Friends, the inbox and the switches of push: what `laterParts.ts` fetches as one file.

export { Inbox } from "../inbox/Inbox";
export { PushPanel } from "../push/PushPanel";
export { PresenceSwitch } from "./FriendList";
export { Friends } from "./Friends";
export { AddTablemates, FriendLink, Friendship } from "./Friendship";
export { WhileWaiting } from "./Invite";
