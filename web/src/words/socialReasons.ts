import { type Phrase, phrase } from "../language/phrase";

/** The refusals of friends, push and tournaments, by reason code. */
export const socialReasons: Record<string, Phrase> = {
  OWN_FRIEND_CODE: phrase("That is your own code. Send it to a friend.", "هذا رمزك أنت. أرسله إلى أصدقائك."),
  BLOCKED_BY_YOU: phrase(
    "You have blocked this player. Unblock them in the settings first.",
    "سبق أن حظرت هذا اللاعب. ألغِ الحظر من الإعدادات أولًا.",
  ),
  TOO_MANY_FRIENDS: phrase(
    "Your list of friends is full. Remove someone first.",
    "قائمة أصدقائك ممتلئة. أزل منها أحدًا أولًا.",
  ),
  THEIR_LIST_FULL: phrase("This player's list has no room now.", "لا متّسع في قائمة هذا اللاعب الآن."),
  TOO_MANY_OPEN_REQUESTS: phrase(
    "Too many of your requests are unanswered. Withdraw some.",
    "لديك طلبات كثيرة بلا رد. اسحب بعضها أولًا.",
  ),
  TOO_MANY_REQUESTS_TODAY: phrase("You have sent all of today's friend requests.", "بلغت حدّ طلبات الصداقة لهذا اليوم."),
  NO_FRIEND_REQUEST: phrase("That request was withdrawn, or has run out.", "سُحب هذا الطلب أو انتهت مدته."),
  NOT_FRIENDS: phrase("This player is not among your friends.", "هذا اللاعب ليس من أصدقائك."),
  NO_SEAT_TO_OFFER: phrase("You are not in a Lounge with a free seat.", "لست في غرفة فيها مقعد شاغر."),
  CANNOT_WATCH: phrase("Your friend is not in a match that can be watched.", "صديقك ليس في مباراة تمكن مشاهدتها."),
  PUSH_OFF: phrase("This server sends no notifications to devices.", "هذا الخادم لا يرسل تنبيهات إلى الأجهزة."),
  PUSH_SERVICE_NOT_ALLOWED: phrase(
    "This server cannot send notifications to this browser. Try another.",
    "لا يستطيع الخادم إرسال التنبيهات إلى هذا المتصفح. جرّب متصفحًا آخر.",
  ),
  ALREADY_IN_TOURNAMENT: phrase(
    "You are in a tournament. Finish it or withdraw first.",
    "أنت في بطولة الآن. أكملها أو انسحب منها أولًا.",
  ),
  TOURNAMENT_NOT_FOUND: phrase("No tournament has this code or link.", "لا توجد بطولة بهذا الرمز أو الرابط."),
  TOURNAMENT_FULL: phrase("This tournament is full.", "اكتمل عدد المشاركين في هذه البطولة."),
  TOURNAMENT_CLOSED: phrase(
    "It is too late: the tournament has started or is over.",
    "فات الوقت؛ فالبطولة بدأت أو انتهت.",
  ),
  CHECK_IN_NOT_OPEN: phrase("Check-in has not opened yet.", "لم يبدأ تأكيد الحضور بعد."),
  NOT_ENTERED: phrase("You have not entered this tournament.", "لست مسجّلًا في هذه البطولة."),
  CANNOT_COVER_FEE: phrase("Not enough coins for the entry fee.", "الكوينز لا تكفي لرسم الاشتراك."),
  TOO_FEW_ENTRANTS: phrase("Too few players have checked in to start.", "عدد الحاضرين لا يكفي لبدء البطولة."),
  TOO_MANY_TOURNAMENTS: phrase(
    "The limit on tournaments is reached. One must end or be cancelled first.",
    "بلغت الحدّ الأقصى من البطولات. أنهِ إحداها أو ألغِها أولًا.",
  ),
  REMOVED_FROM_TOURNAMENT: phrase(
    "You were taken out of this tournament, and cannot enter it again.",
    "أُخرجت من هذه البطولة، ولا يمكنك التسجيل فيها من جديد.",
  ),
};
