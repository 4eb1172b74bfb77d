import { ReportOutcome, WordKind } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { ReportKind } from "../../src/gen/taheet/accounts/v1/safety_pb";
import { Choice, FlagState, Ground } from "../../src/gen/taheet/table/v1/fair_play_pb";
import { type Phrase, phrase } from "../../src/language/phrase";

export const reports = {
  title: phrase("Reports", "البلاغات"),
  queue: phrase("Waiting for review", "بانتظار المراجعة"),
  all: phrase("All reports", "كل البلاغات"),
  order: phrase(
    "Grouped by player. Those with the most reporters come first.",
    "مجمّعة بحسب اللاعب، والأكثر مبلِّغين أولًا.",
  ),
  queueEmpty: phrase("No report is waiting.", "لا يوجد بلاغ ينتظر المراجعة."),
  none: phrase("No reports.", "لا توجد بلاغات."),
  open: phrase("Open reports: {n}", "بلاغات مفتوحة: {n}"),
  reporter: phrase("Reporter", "المبلِّغ"),
  reporters: phrase("Reporters", "المبلِّغون"),
  latest: phrase("Latest report", "أحدث بلاغ"),
  complaint: phrase("Complaint", "الشكوى"),
  waitingSince: phrase("Waiting since", "ينتظر منذ"),
  seen: phrase("What was seen", "النص المبلَّغ عنه"),
  claimed: phrase("What the reporter claims", "ما يدّعيه المبلِّغ"),
  claims: phrase("The reporter claims to have seen “{text}”.", "يقول المبلِّغ إنه رأى «{text}»."),
  comment: phrase("Comment", "التعليق"),
  notPresent: phrase("The reporter did not sit at that table.", "لم يكن المبلِّغ على تلك الطاولة."),
  closedBy: phrase("Closed by", "أغلقه"),
  uphold: phrase("Uphold the reports", "قبول البلاغات"),
  dismiss: phrase("Dismiss the reports", "رفض البلاغات"),
  closeMeans: phrase(
    "Closes this player's open reports, up to the newest one shown. It gives no sanction by itself.",
    "يغلق البلاغات المفتوحة عن هذا اللاعب حتى أحدث بلاغ معروض، ولا يفرض عقوبة.",
  ),
};

export const reportKinds: Record<ReportKind, Phrase> = {
  [ReportKind.UNSPECIFIED]: phrase("Report", "بلاغ"),
  [ReportKind.PLAYER]: phrase("Conduct", "سلوك"),
  [ReportKind.NAME]: phrase("Name", "اسم"),
  [ReportKind.TITLE]: phrase("Lounge's name", "اسم غرفة"),
};

export const reportOutcomes: Record<ReportOutcome, Phrase> = {
  [ReportOutcome.UNSPECIFIED]: phrase("Open", "مفتوح"),
  [ReportOutcome.UPHELD]: phrase("Upheld", "مقبول"),
  [ReportOutcome.DISMISSED]: phrase("Dismissed", "مرفوض"),
};

export const penalties = {
  title: phrase("Sanctions", "العقوبات"),
  given: phrase("Sanctions given", "العقوبات المفروضة"),
  none: phrase("No sanctions.", "لا توجد عقوبات."),
  ground: phrase("What for", "المخالفة"),
  howLong: phrase("How long", "المدة"),
  howMany: phrase("How many", "العدد"),
  hours: phrase("Hours", "ساعات"),
  days: phrase("Days", "أيام"),
  forGood: phrase("For good", "دائم"),
  inForce: phrase("In force", "سارية"),
  lift: phrase("Lift", "رفع العقوبة"),
  liftedBy: phrase("Lifted by {name}", "رفعها {name}"),
  warn: phrase("Warn", "إنذار"),
  warnMeans: phrase("The player sees the warning until they acknowledge it.", "يظهر الإنذار للاعب حتى يؤكد أنه قرأه."),
  mute: phrase("Mute", "كتم"),
  muteMeans: phrase(
    "The player can play, but cannot send table talk or name a Lounge.",
    "يواصل اللاعب اللعب، لكن دون رسائل الطاولة أو تسمية الغرف.",
  ),
  rename: phrase("Force a rename", "فرض تغيير الاسم"),
  renameMeans: phrase(
    "The name is replaced at once. The player may choose any other.",
    "يُستبدل الاسم فورًا، وللاعب أن يختار أي اسم غيره.",
  ),
  ban: phrase("Ban", "إيقاف الحساب"),
  banMeans: phrase(
    "The player is signed out, their name and titles are hidden, and they are told why and until when.",
    "يُسجَّل خروج اللاعب ويُخفى اسمه وأسماء غرفه، ويُبلَّغ بالسبب والمدة.",
  ),
};

export const flags = {
  title: phrase("Collusion", "التواطؤ"),
  pairs: phrase("Flagged pairs", "الثنائيات المشتبه بها"),
  means: phrase(
    "A flag punishes nobody. It keeps the pair apart in Ranked.",
    "الاشتباه ليس عقوبة، وإنما يفصل بين اللاعبَين في المباريات المصنّفة.",
  ),
  none: phrase("No such flags.", "لا توجد اشتباهات هنا."),
  pair: phrase("The pair", "الثنائي"),
  partner: phrase("Partner", "الشريك"),
  raised: phrase("Raised", "وقت الرصد"),
  why: phrase("Why", "سبب الاشتباه"),
  shared: phrase("Shared matches", "مباريات مشتركة"),
  ranked: phrase("Of them, Ranked", "المصنّفة منها"),
  byChance: phrase("Ranked, by chance alone", "المتوقع منها بالصدفة"),
  decision: phrase("Decision", "القرار"),
  decided: phrase("{name}, {time}: {reason}", "{name}، {time}: {reason}"),
  confirm: phrase("Confirm collusion", "تأكيد التواطؤ"),
  confirmMeans: phrase(
    "The pair stays apart in Ranked. Sanctions are given on each player's page.",
    "يبقى اللاعبان مفصولَين في المباريات المصنّفة، وتُفرض العقوبات من صفحة كل لاعب.",
  ),
  dismiss: phrase("Dismiss the flag", "ردّ الاشتباه"),
  dismissMeans: phrase(
    "The pair may meet again, and only later matches can raise a new flag.",
    "يمكن أن يلتقي اللاعبان مجددًا، ولا يُرصد اشتباه جديد إلا من مباريات لاحقة.",
  ),
  conductOf: phrase("How {name} played", "طريقة لعب {name}"),
  coinsWon: phrase("Coins won", "صافي الكوينز"),
  paidToPartner: phrase("Paid to the partner", "المدفوع للشريك"),
  stagesLost: phrase("Stages lost", "المراحل الخاسرة"),
  against: phrase("{n} of {total}; {expected} expected", "{n} من {total}، والمتوقع {expected}"),
  forPartner: phrase("For the partner", "مع الشريك"),
  expected: phrase("Expected", "المتوقع"),
  forOthers: phrase("For others", "مع الآخرين"),
  lastMatches: phrase("Their last matches together", "آخر مبارياتهما معًا"),
  noMatches: phrase("The archive no longer has their matches.", "لم تعد مبارياتهما في الأرشيف."),
  sparingMoves: phrase("Sparing moves", "حركات المحاباة"),
  showMoves: phrase("Moves: {n}", "الحركات: {n}"),
  played: phrase("{name} played {card}, not {other}", "{name}: {card} بدل {other}"),
  asked: phrase("{name} asked for the partner's hand", "{name}: طلب أوراق الشريك"),
};

export const flagStates: Record<FlagState, Phrase> = {
  [FlagState.UNSPECIFIED]: phrase("All", "الكل"),
  [FlagState.OPEN]: phrase("Open", "مفتوح"),
  [FlagState.CONFIRMED]: phrase("Confirmed", "مؤكَّد"),
  [FlagState.DISMISSED]: phrase("Dismissed", "مردود"),
};

export const flagGrounds: Partial<Record<Ground, Phrase>> = {
  [Ground.SPARING]: phrase("One spares the other far more than anyone else", "أحدهما يحابي الآخر أكثر بكثير من غيره"),
  [Ground.TOGETHER]: phrase("They meet in Ranked more than chance allows", "يلتقيان في المصنّفة أكثر مما تفسّره الصدفة"),
  [Ground.COINS]: phrase("Coins flow steadily from one to the other", "تنتقل الكوينز باطّراد من أحدهما إلى الآخر"),
};

export const choices: Partial<Record<Choice, Phrase>> = {
  [Choice.LEAD]: phrase(
    "Avoids leading a suit that would make them pick up",
    "يتجنّب افتتاح نوع يجعل الآخر يأخذ الأوراق",
  ),
  [Choice.COVER]: phrase("Plays over their card before a TAHEET", "يعلو على ورقة الآخر قبل TAHEET"),
  [Choice.DISCARD]: phrase("Gives a low card in a TAHEET", "يعطي ورقة صغيرة عند TAHEET"),
  [Choice.REQUEST]: phrase("Asks for their hand, which puts them out", "يطلب أوراق الآخر فيخرجه فائزًا"),
  [Choice.FEED]: phrase("Leads a suit that lets them shed a card", "يفتتح نوعًا يتيح للآخر التخلص من ورقة"),
};

export const filter = {
  title: phrase("Word filter", "مرشّح الكلمات"),
  words: phrase("The list", "قائمة الكلمات"),
  word: phrase("Word or phrase", "الكلمة أو العبارة"),
  add: phrase("Add a word", "إضافة كلمة"),
  find: phrase("Find in the list", "ابحث في القائمة"),
  none: phrase("No such word is listed.", "لا توجد كلمة مطابقة في القائمة."),
  counts: phrase("Counts", "متى تُحتسب"),
  anywhere: phrase("Also inside longer words", "حتى داخل كلمة أطول"),
  alone: phrase("As a whole word", "كلمةً مستقلة"),
  writePlainly: phrase(
    "Write it plainly: the filter finds its disguises. Names that are in use stay.",
    "اكتبها كما هي، فالمرشّح يكشف حيل كتابتها. ولا تتغيّر الأسماء المستخدمة الآن.",
  ),
  tryTitle: phrase("Try a name", "جرّب اسمًا"),
  tryLabel: phrase("A name or a Lounge's title", "اسم لاعب أو غرفة"),
  passes: phrase("It passes.", "الاسم مقبول."),
  refused: phrase("It is refused for “{word}” ({kind}).", "الاسم مرفوض بسبب «{word}» ({kind})."),
};

export const wordKinds: Record<WordKind, Phrase> = {
  [WordKind.UNSPECIFIED]: phrase("All", "الكل"),
  [WordKind.OFFENSIVE]: phrase("Offensive", "مسيئة"),
  [WordKind.RESERVED]: phrase("Reserved", "محجوزة"),
  [WordKind.ALLOWED]: phrase("Innocent", "مسموحة"),
};
