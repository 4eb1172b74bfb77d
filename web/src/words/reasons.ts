import { banOf } from "../api/ban";
import { type Outage, outageOf } from "../api/outage";
import { isPassing, refusalOf } from "../api/refusal";
import { serverNow } from "../api/serverTime";
import { countdown, isolate, moment } from "../language/format";
import { type Phrase, phrase } from "../language/phrase";
import { accountReasons, signInAgain } from "./accountReasons";
import { bulletin } from "./bulletin";
import { endText, groundText } from "./conduct";
import { operatorReasons } from "./operatorReasons";
import { socialReasons } from "./socialReasons";

const serverDown = phrase(
  "The server is down for a moment. It is not your connection.",
  "الخادم متوقف مؤقتًا، والخلل ليس في اتصالك.",
);
const outOfDate = phrase("This page is out of date. Reload it.", "هذه الصفحة قديمة. أعد تحميلها.");
const notEnoughCoins = phrase("Not enough coins to cover the stake.", "الكوينز لا تكفي لتغطية الرهان.");
const needsAccount = phrase("A Lounge with a stake needs an account.", "اللعب برهان في Lounge يتطلب حسابًا.");
const dailyLimit = phrase(
  "Today's limit on winnings from Lounges, bots and new accounts is reached.",
  "اكتمل حدّ الأرباح اليومي من Lounge والبوتات والحسابات الجديدة.",
);
const noSuchPlayer = phrase("There is no such player.", "لا يوجد لاعب بهذه البيانات.");
const repeatedId = phrase("That request was already used. Try again.", "استُخدم هذا الطلب من قبل. حاول مرة أخرى.");

/** By reason code, over all the packages of the API. */
export const reasons: Record<string, Phrase> = {
  TOKEN_MISSING: phrase("Sign in first.", "سجّل الدخول أولًا."),
  TOKEN_INVALID: signInAgain,
  TOKEN_EXPIRED: signInAgain,
  TOKEN_REVOKED: signInAgain,
  OPERATOR_ONLY: phrase("Only an operator can do that.", "هذا الإجراء للمشرفين فقط."),
  ROLE_TOO_LOW: phrase("Your role does not allow that.", "صلاحياتك لا تسمح بهذا الإجراء."),
  SERVICE_ONLY: phrase("That is not open to players.", "هذا الإجراء غير متاح للاعبين."),
  INVALID_FIELD: phrase(
    "Something entered is not valid. Check it and try again.",
    "بعض البيانات غير صالحة. راجعها وحاول مرة أخرى.",
  ),
  MALFORMED_REQUEST: phrase(
    "The server could not read the request. Reload the page.",
    "تعذّر على الخادم فهم الطلب. أعد تحميل الصفحة.",
  ),
  MESSAGE_TOO_LARGE: phrase("That is too long to send.", "البيانات أكبر من أن تُرسل."),
  RATE_LIMITED: phrase("Too many tries. Wait a little.", "محاولات كثيرة. انتظر قليلًا."),
  TOO_MANY_STREAMS: phrase(
    "The game is open in too many tabs. Close some.",
    "اللعبة مفتوحة في نوافذ كثيرة. أغلق بعضها.",
  ),
  UNKNOWN_METHOD: outOfDate,
  CLIENT_TOO_OLD: bulletin.outdated,
  UNAVAILABLE: serverDown,
  OVERLOADED: phrase("All tables are full right now. Try again shortly.", "كل الطاولات مشغولة الآن. حاول بعد قليل."),
  INTERNAL: phrase("Something went wrong on our side. Try again.", "حدث خطأ من جهتنا. حاول مرة أخرى."),

  ...socialReasons,
  ...operatorReasons,
  ...accountReasons,
  PLAYER_NOT_FOUND: noSuchPlayer,

  BONUS_ALREADY_CLAIMED: phrase("You already took today's bonus.", "استلمت مكافأة اليوم بالفعل."),
  NO_STAKE_IN_ROOM: phrase("You had no stake in this match.", "لم يكن لك رهان في هذه المباراة."),
  NOT_ENOUGH_COINS: notEnoughCoins,
  REGISTRATION_REQUIRED: needsAccount,
  DAILY_WINNINGS_LIMIT: dailyLimit,
  WALLET_CLOSED: phrase("This wallet is closed.", "هذه المحفظة مغلقة."),
  NO_SUCH_WALLET: phrase("There is no such wallet.", "المحفظة غير موجودة."),
  GRANT_ID_REUSED: repeatedId,

  NO_SUCH_SEASON: phrase("That season has not begun.", "لم يبدأ هذا الموسم بعد."),
  NO_SUCH_PROFILE: noSuchPlayer,

  ID_IN_USE: repeatedId,
  ALREADY_IN_ROOM: phrase(
    "You are already in a match. Return to it from Home.",
    "أنت في مباراة الآن. عُد إليها من الرئيسية.",
  ),
  ALREADY_IN_LOUNGE: phrase("You are already in a Lounge. Leave it first.", "أنت في Lounge الآن. غادره أولًا."),
  ALREADY_QUEUED: phrase("You are already waiting for a Ranked match.", "أنت في انتظار مباراة مصنّفة الآن."),
  QUEUE_NOT_FOUND: phrase("That table is no longer on offer.", "لم تعد هذه الطاولة متاحة."),
  TICKET_NOT_FOUND: phrase("Your search has ended. Start another.", "انتهى البحث. ابدأ بحثًا جديدًا."),
  CANNOT_COVER_STAKE: notEnoughCoins,
  DAILY_WINNINGS_REACHED: dailyLimit,
  ACCOUNT_REQUIRED: needsAccount,
  PLAYER_REMOVED: phrase("This account was banned or deleted.", "هذا الحساب موقوف أو محذوف."),
  LOUNGE_NOT_FOUND: phrase(
    "No Lounge has this code. It may have closed or changed its code: ask the host.",
    "لا يوجد Lounge بهذا الرمز. ربما أُغلق أو تغيّر رمزه، فاسأل المضيف.",
  ),
  LOUNGE_FULL: phrase("Every seat is taken.", "كل المقاعد مشغولة."),
  LOUNGE_NOT_OPEN: phrase("This Lounge has started or closed.", "هذا الـ Lounge بدأ اللعب أو أُغلق."),
  NOT_IN_LOUNGE: phrase("You are no longer in this Lounge.", "لم تعد في هذا الـ Lounge."),
  HOST_ONLY: phrase("Only the host can do that.", "هذا الإجراء للمضيف فقط."),
  REMOVED_BY_HOST: phrase("The host removed you from this Lounge.", "أخرجك المضيف من هذا الـ Lounge."),
  NO_BOTS_WITH_STAKE: phrase("Bots cannot play for a stake.", "لا تجتمع البوتات مع الرهان."),
  SEATS_TAKEN: phrase("There are more players here than that many seats.", "عدد اللاعبين أكبر من عدد المقاعد المختار."),
  TOO_FEW_MEMBERS: phrase("A match needs at least two players.", "تحتاج المباراة إلى لاعبَين على الأقل."),
  STAKE_NOT_ACCEPTED: phrase("Not everyone has accepted the stake yet.", "لم يوافق الجميع على الرهان بعد."),
  STAKE_CHANGED: phrase("The host changed the stake. Look at it again.", "غيّر المضيف الرهان. راجعه من جديد."),
  MEMBER_CANNOT_PLAY: phrase("One of the players cannot put up the stake.", "تعذّر حجز رهان أحد اللاعبين."),
  REMATCH_UNANSWERED: phrase(
    "Not everyone invited to the rematch has answered yet.",
    "لم يردّ كل المدعوين إلى إعادة المباراة بعد.",
  ),
  ABSENT: phrase("You were away for too long.", "طال غيابك."),
  NO_REMATCH: phrase("A rematch is not open now.", "إعادة المباراة غير متاحة الآن."),
  MAINTENANCE: bulletin.maintenance,
  TITLE_NOT_ALLOWED: phrase(
    "That name is not allowed. Choose another, or leave it empty.",
    "هذا الاسم غير مسموح به. اختر غيره أو اتركه فارغًا.",
  ),
  TITLE_WHILE_MUTED: phrase(
    "You cannot name a Lounge or a tournament while you are muted. Leave its name empty.",
    "لا يمكنك تسمية غرفة أو بطولة ما دمت مكتومًا. اترك اسمها فارغًا.",
  ),

  ROOM_NOT_FOUND: phrase("There is no such table.", "هذه الطاولة غير موجودة."),
  NOT_SEATED: phrase("You have no seat at this table.", "ليس لك مقعد على هذه الطاولة."),
  MATCH_OVER: phrase("The match is over.", "انتهت المباراة."),
  STAGE_OVER: phrase("No stage is being played.", "لا توجد مرحلة جارية."),
  REQUEST_PENDING: phrase("Wait for the card request to be answered.", "انتظر الرد على طلب الأوراق."),
  NOT_YOUR_TURN: phrase("It is not your turn.", "ليس دورك الآن."),
  TURN_PASSED: phrase("That turn has passed.", "فات هذا الدور."),
  CARD_NOT_HELD: phrase("That card is not in your hand.", "هذه الورقة ليست في يدك."),
  MUST_OPEN_WITH_ACE_OF_SPADES: phrase("A stage opens with the ace of spades.", "تُفتتح المرحلة بآس البستوني."),
  MUST_FOLLOW_SUIT: phrase("You must follow the led suit.", "يجب أن تلعب من النوع المفتوح."),
  NOT_LOUNGE: phrase("Card requests exist only in a Lounge.", "طلب الأوراق متاح في Lounge فقط."),
  NOT_ACTIVE: phrase("You have no cards left.", "لم تبقَ معك أوراق."),
  TOO_FEW_ACTIVE: phrase(
    "A card request needs three players with cards.",
    "يحتاج طلب الأوراق إلى ثلاثة لاعبين معهم أوراق.",
  ),
  NOT_A_NEIGHBOUR: phrase(
    "You can ask only the nearest player on your left or right.",
    "يمكنك الطلب من أقرب لاعب عن يمينك أو يسارك فقط.",
  ),
  NO_REQUEST: phrase("That card request is no longer open.", "لم يعد طلب الأوراق قائمًا."),
  DECLINED_TWICE: phrase(
    "You were declined twice, so you cannot ask again in this stage.",
    "رُفض طلبك مرتين، فلا يمكنك الطلب مجددًا في هذه المرحلة.",
  ),
  NOT_PRACTICE: phrase("Hints are for Practice only.", "التلميحات متاحة في Practice فقط."),
  MATCH_NOT_OVER: phrase("The replay opens when the match ends.", "تُتاح الإعادة بعد انتهاء المباراة."),
  MATCH_VOIDED: phrase("This match was voided and has no record.", "أُلغيت هذه المباراة ولا سجلّ لها."),
  TOO_MANY_SPECTATORS: phrase("This table has no room for more spectators.", "اكتمل عدد المشاهدين على هذه الطاولة."),
  COACH_BUSY: phrase("The coach is busy. Try again shortly.", "المدرّب مشغول. حاول بعد قليل."),
  MATCH_REMOVED: phrase(
    "This match is older than matches are kept for, so its record is gone.",
    "مضت على هذه المباراة مدة الحفظ، فحُذف سجلّها.",
  ),
  SILENCED: phrase("You cannot send table talk while you are muted.", "لا يمكنك إرسال رسائل الطاولة ما دمت مكتومًا."),
};

export const outages: Record<Outage, Phrase> = {
  offline: phrase("This device is offline. Check your connection.", "جهازك غير متصل بالإنترنت. تحقّق من اتصالك."),
  silent: phrase(
    "Nothing is getting through. Your connection may be down.",
    "لا يصلنا شيء عبر الشبكة. ربما انقطع اتصالك.",
  ),
  server: serverDown,
  unreachable: phrase(
    "The server cannot be reached, though this device is online.",
    "تعذّر الوصول إلى الخادم مع أن جهازك متصل بالشبكة.",
  ),
};

/** What `INVALID_FIELD` means for each field that a player types or chooses here. */
const fields: Record<string, Phrase> = {
  "settings.name": phrase(
    "A Lounge's name has at most 40 characters, and no control characters.",
    "اسم الغرفة 40 خانة على الأكثر، وبلا رموز تحكّم.",
  ),
  "settings.title": phrase(
    "A tournament's name has at most 40 characters, and no control characters.",
    "اسم البطولة 40 خانة على الأكثر، وبلا رموز تحكّم.",
  ),
  starts_at_ms: phrase("Choose a time within the next 30 days.", "اختر موعدًا خلال الثلاثين يومًا القادمة."),
  "settings.stake": phrase("That stake is more than this server allows.", "هذا الرهان أكبر مما يسمح به الخادم."),
  code: phrase("Enter an invitation's code, or paste its link.", "اكتب رمز الدعوة أو الصق رابطها."),
  comment: phrase("The details are at most 500 characters of plain text.", "التفاصيل نص عادي من 500 خانة على الأكثر."),
};

export const failures = {
  unknown: phrase("That did not work. Try again.", "لم ينجح ذلك. حاول مرة أخرى."),
  retryIn: phrase("Try again in {time}.", "حاول بعد {time}."),
};

export const reasonText = (reason: string) => (reasons[reason] ?? failures.unknown)();

export function maintenanceText(expectedEndMs: number | bigint): string {
  const foreseen = expectedEndMs > serverNow();
  return `${bulletin.maintenance()} ${foreseen ? bulletin.expectedEnd({ time: moment(expectedEndMs) }) : ""}`.trim();
}

/** What to tell the player about a call that failed. */
export function explain(error: unknown): string {
  const { reason, metadata } = refusalOf(error);
  if (!reason && isPassing(error)) return outages[outageOf(error)]();
  if (reason === "MAINTENANCE") return maintenanceText(Number(metadata.expected_end_ms));
  const ban = banOf(error);
  if (ban)
    return [reasonText(reason), `${groundText(ban.ground)}.`, isolate(ban.reason), `(${endText(ban.untilMs)})`].join(
      " ",
    );
  const text = (reason === "INVALID_FIELD" && fields[metadata.field ?? ""]?.()) || reasonText(reason);
  const wait = Number(metadata.retry_after_ms);
  return wait > 3000 ? `${text} ${failures.retryIn({ time: countdown(wait) })}` : text;
}
