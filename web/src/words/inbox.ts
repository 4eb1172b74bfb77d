import { phrase } from "../language/phrase";

export const inbox = {
  title: phrase("Inbox", "الإشعارات"),
  unread: phrase("Inbox. Unread: {n}", "الإشعارات. غير المقروءة: {n}"),
  fresh: phrase("New", "جديد"),
  empty: phrase(
    "Nothing yet. Invitations, friend requests and news of your tournaments will be here.",
    "لا شيء بعد. ستجد هنا الدعوات وطلبات الصداقة وأخبار بطولاتك.",
  ),
  accept: phrase("Accept", "اقبل"),
  decline: phrase("Decline", "ارفض"),
  open: phrase("Open", "افتح"),
};

export const news = {
  friendRequest: phrase("{name} wants to be your friend", "طلب صداقة من {name}"),
  friendAccepted: phrase("You and {name} are now friends", "أنت و{name} صديقان الآن"),
  invitation: phrase("{name} invites you to a Lounge", "دعوة من {name} إلى Lounge"),
  duel: phrase("{name} challenges you to a duel", "تحدٍّ من {name} في مواجهة ثنائية"),
  declined: phrase("{name} has declined your invitation", "اعتذار من {name} عن دعوتك"),
  reportUpheld: phrase(
    "The moderators have acted on your report. Thank you.",
    "راجع المشرفون بلاغك واتخذوا إجراءً. شكرًا لك.",
  ),
  reportClosed: phrase(
    "The moderators have looked at your report, and found no breach of the rules.",
    "راجع المشرفون بلاغك، ولم تثبت فيه مخالفة.",
  ),
  reportedAt: phrase("Reported on {date}", "تاريخ البلاغ: {date}"),
  tournamentInvitation: phrase("{name} invites you to a tournament", "دعوة من {name} إلى بطولة"),
  tournamentStarting: phrase("Your tournament starts soon. Check in now.", "بطولتك تبدأ قريبًا. أكّد حضورك."),
  tournamentMatch: phrase("Your tournament match is starting", "تبدأ مباراتك في البطولة"),
  tournamentCancelled: phrase(
    "Your tournament was cancelled. Any fee is refunded.",
    "أُلغيت بطولتك، ويُردّ رسم الاشتراك إن وُجد.",
  ),
  tournamentResult: phrase("You finished the tournament in place {n}", "أنهيت البطولة في المركز {n}"),
  prize: phrase("Prize: {n}", "الجائزة: {n}"),
};
