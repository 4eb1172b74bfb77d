import { Activity } from "../gen/taheet/social/v1/friends_pb";
import { type Phrase, phrase } from "../language/phrase";

export const friends = {
  list: phrase("My friends", "أصدقائي"),
  adding: phrase("Add", "إضافة"),
  board: phrase("Ranking", "الترتيب"),
  none: phrase(
    "No friends here yet. Send your link to someone you play with.",
    "لا أصدقاء هنا بعد. أرسل رابطك إلى من تلعب معهم.",
  ),
  addSome: phrase("Add friends", "أضف أصدقاء"),
  received: phrase("Friend requests", "طلبات الصداقة"),
  sent: phrase("Requests that you sent", "الطلبات التي أرسلتها"),
  recent: phrase("People you have played with", "من لعبت معهم"),
  noneRecent: phrase(
    "After a Ranked or Lounge match, its players will be here.",
    "بعد أي مباراة مصنّفة أو في Lounge ستجد لاعبيها هنا.",
  ),
  shareLink: phrase("Share my link", "شارك رابطي"),
  codeOrLink: phrase("A friend's code or link", "رمز صديقك أو رابطه"),
  send: phrase("Send", "أرسل"),
  add: phrase("Add friend", "أضف صديقًا"),
  sendRequest: phrase("Send a friend request", "أرسل طلب صداقة"),
  requestSent: phrase("Request sent to {name}.", "أُرسل الطلب إلى {name}."),
  waiting: phrase("Waiting for an answer", "بانتظار الرد"),
  asksYou: phrase("Wants to be your friend", "طلب صداقة بانتظار ردّك"),
  withdraw: phrase("Withdraw", "اسحب الطلب"),
  isFriend: phrase("Your friend", "من أصدقائك"),
  ownLink: phrase(
    "This is your own link. Send it to those you want to play with.",
    "هذا رابطك أنت. أرسله إلى من تريد اللعب معهم.",
  ),
  hide: phrase("Appear offline", "الظهور غير متصل"),
  hideMeans: phrase(
    "Friends then cannot see where you are or open your match from their list. Invitations still reach you.",
    "عندها لا يرى أصدقاؤك مكانك ولا يفتحون مباراتك من قائمتهم، وتبقى الدعوات تصلك.",
  ),
  invite: phrase("Invite", "ادعُ"),
  inviteToLounge: phrase("Invite to my Lounge", "دعوة إلى غرفتي"),
  opensLounge: phrase("Opens a private one with no stake.", "تُفتح لك غرفة خاصة بلا رهان."),
  invited: phrase("Invited", "أُرسلت الدعوة"),
  invitedName: phrase("Invitation sent to {name}.", "أُرسلت الدعوة إلى {name}."),
  duel: phrase("Challenge to a duel", "تحدٍّ في مواجهة ثنائية"),
  duelMeans: phrase("Just the two of you.", "أنتما وحدكما على الطاولة."),
  duelWith: phrase("A duel with {name}", "مواجهة مع {name}"),
  challenge: phrase("Send the challenge", "أرسل التحدي"),
  watchMatch: phrase("Watch the match", "شاهد المباراة"),
  watchMeans: phrase("You will see no hidden card.", "لن ترى أي ورقة مخفية."),
  joinLounge: phrase("Go to their Lounge", "اذهب إلى الغرفة"),
  remove: phrase("Remove from friends", "إزالة من الأصدقاء"),
  removeTitle: phrase("Remove {name}?", "أتزيل {name} من أصدقائك؟"),
  removeMeans: phrase(
    "You will both leave each other's lists. They get no notification.",
    "يخرج كل منكما من قائمة الآخر، ولا يُرسل إشعار بذلك.",
  ),
  record: phrase("Won {ahead} · Lost {behind}", "فوز {ahead} · خسارة {behind}"),
  level: phrase("Drawn {n}", "تعادل {n}"),
  noRecord: phrase("No match together yet", "لا مباريات بينكما بعد"),
  boardMeans: phrase(
    "By this season's rating. Under each name is your record: a win is a match in which you finished above them.",
    "بحسب تصنيف هذا الموسم. تحت كل اسم سجلّك معه، والفوز مباراة أنهيتها في مركز أعلى منه.",
  ),
  unranked: phrase("Not rated", "بلا تصنيف"),
};

export const activities: Record<Activity, Phrase> = {
  [Activity.UNSPECIFIED]: phrase("Offline", "غير متصل"),
  [Activity.ONLINE]: phrase("Online", "متصل"),
  [Activity.IN_LOUNGE]: phrase("In a Lounge", "في Lounge"),
  [Activity.PLAYING]: phrase("Playing", "في مباراة"),
};
