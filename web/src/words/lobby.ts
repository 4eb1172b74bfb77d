import { counted, phrase } from "../language/phrase";

export const home = {
  play: phrase("Play", "العب"),
  tagline: phrase("Get rid of your cards. Don't be the last.", "تخلّص من أوراقك، ولا تكن الأخير."),
  welcome: phrase("Welcome, {name}", "أهلًا {name}"),
  playNow: phrase("Play now", "العب الآن"),
  playNowNote: phrase("Practice against bots. No sign-up.", "Practice ضد البوتات، بلا تسجيل."),
  practice: phrase("Choose the table and the bots", "تدرّب على مهلك واختر مستوى البوتات"),
  ranked: phrase("Compete for coins and rating", "نافس على الكوينز والتصنيف"),
  lounges: phrase("Your own table, with friends", "طاولتك الخاصة مع أصدقائك"),
  learn: phrase("New here? Two minutes show you how", "جديد على اللعبة؟ تعلّمها في دقيقتين"),
  inMatch: phrase("Your match is still going", "مباراتك ما زالت جارية"),
  inPractice: phrase("You have a Practice match open", "لديك مباراة Practice لم تكتمل"),
  continuePractice: phrase("Continue Practice", "أكمل Practice"),
  closesIdle: phrase("It closes if it is left idle for long.", "تُغلق إذا طال تركها بلا لعب."),
  practiceClosed: phrase(
    "Your unfinished Practice is no longer open. One that is left idle closes after a while.",
    "لم تعد مباراة Practice التي تركتها مفتوحة؛ فهي تُغلق بعد مدة بلا لعب.",
  ),
  resume: phrase("Return", "عودة"),
  bonusWaiting: phrase("Your daily bonus is waiting", "مكافأتك اليومية بانتظارك"),
};

export const practice = {
  note: phrase(
    "Practice does not count: no coins, no rating, no statistics.",
    "Practice للتدريب فقط: لا يُحتسب في الكوينز ولا التصنيف ولا الإحصاءات.",
  ),
  bots: phrase("Bots", "مستوى البوتات"),
  clock: phrase("Turn clock", "مؤقّت الدور"),
  start: phrase("Start", "ابدأ"),
  replaces: phrase(
    "Starting a new one ends it, and it cannot be resumed.",
    "بدء مباراة جديدة ينهيها، ولن تستطيع العودة إليها.",
  ),
  startAnew: phrase("End it and start a new one", "أنهِها وابدأ من جديد"),
};

export const ranked = {
  title: phrase("Ranked", "مباريات مصنّفة"),
  note: phrase(
    "Each stage's loser pays the stake. The earlier you go out, the bigger your share.",
    "خاسر كل مرحلة يدفع الرهان، وكلما خرجت أبكر كبرت حصتك منه.",
  ),
  waiting: phrase("Waiting now: {n}", "في الانتظار: {n}"),
  botsFill: phrase("Bots fill empty seats", "البوتات تكمل المقاعد"),
  needs: phrase("Needs {n} coins", "تحتاج إلى {n} من الكوينز"),
  find: phrase("Find a table", "ابحث عن طاولة"),
  searching: phrase("Looking for players…", "نبحث عن لاعبين…"),
  found: phrase("Table found. Taking your seat…", "وجدنا طاولة. نجهّز مقعدك…"),
  window: phrase("Rating range {range}", "مدى التصنيف {range}"),
  botsIn: phrase("Bots fill the table in {time}", "تكمل البوتات الطاولة بعد {time}"),
  goesOn: phrase(
    "You can look at other screens: the search goes on, and you are taken to your table.",
    "يمكنك تصفّح اللعبة؛ سيستمر البحث وننقلك إلى طاولتك.",
  ),
  peopleOnly: phrase(
    "You have reached today's limit on winnings, so you are matched with people only, and are not paid what new accounts lose.",
    "بلغت حدّ الأرباح اليومي، فستلعب مع أشخاص فقط دون بوتات، ولن يُدفع لك ما تخسره الحسابات الجديدة.",
  ),
};

export const lounge = {
  title: phrase("Lounges", "غرف Lounge"),
  create: phrase("Create a Lounge", "أنشئ Lounge"),
  code: phrase("Invitation code", "رمز الدعوة"),
  codeOrLink: phrase("Invitation code or link", "رمز الدعوة أو رابطها"),
  join: phrase("Join", "انضم"),
  joinFor: phrase("Join and accept the stake", "انضم ووافق على الرهان"),
  watch: phrase("Watch", "شاهد"),
  listed: phrase("Public Lounges", "الغرف العامة"),
  refresh: phrase("Refresh", "تحديث"),
  none: phrase(
    "No public Lounge is open. Create one and invite your friends.",
    "لا توجد غرف عامة الآن. أنشئ واحدة وادعُ أصدقاءك.",
  ),
  seatsTaken: phrase("{n} of {total} seats", "المقاعد: {n} من {total}"),
  name: phrase("Lounge name", "اسم الغرفة"),
  stake: phrase("Stake for each stage", "الرهان لكل مرحلة"),
  stakeNote: phrase(
    "A stake needs registered accounts and rules out bots.",
    "الرهان للحسابات المسجّلة فقط، ومن دون بوتات.",
  ),
  isListed: phrase("Show in the public list", "إظهار في القائمة العامة"),
  spectators: phrase("Allow spectators", "السماح بالمشاهدين"),
  edit: phrase("Lounge settings", "إعدادات الغرفة"),
  invite: phrase("Invite", "ادعُ أصدقاءك"),
  host: phrase("Host", "المضيف"),
  invited: phrase("Invited", "بانتظار الرد"),
  notAccepted: phrase("Has not accepted the stake", "بانتظار الموافقة على الرهان"),
  addBot: phrase("Add a bot", "أضف بوت"),
  remove: phrase("Remove {name}", "إخراج {name}"),
  held: phrase("{n} coins are held until the match ends.", "يُحجز {n} من الكوينز حتى نهاية المباراة."),
  acceptStake: phrase("Accept the stake", "أوافق على الرهان"),
  start: phrase("Start the match", "ابدأ المباراة"),
  starting: phrase("Starting…", "تبدأ المباراة…"),
  waitForHost: phrase("Waiting for the host to start…", "في انتظار أن يبدأ المضيف…"),
  leave: phrase("Leave", "مغادرة"),
  leaveTitle: phrase("Leave this Lounge?", "أتغادر هذه الغرفة؟"),
  leaveCloses: phrase("It will close, and its link will stop working.", "ستُغلق الغرفة ويتوقف رابطها عن العمل."),
  leaveWithdraws: phrase("Your offer of a rematch will be withdrawn.", "سيُسحب عرضك لإعادة المباراة."),
  leavePasses: phrase("Another player will become its host.", "سيصبح لاعب آخر مضيفها."),
  removeForGood: phrase(
    "They will not be able to come back to this Lounge.",
    "من تُخرجه لا يستطيع العودة إلى هذه الغرفة.",
  ),
  removeChangesCode: phrase("Its code and link will change.", "وسيتغيّر رمزها ورابطها."),
  confirmRemoval: phrase("Remove", "إخراج"),
  newCode: phrase(
    "The code has changed. The old code and link no longer work.",
    "تغيّر الرمز، ولم يعد الرمز والرابط القديمان يعملان.",
  ),
  // It stands in a `bdi`, which without the mark would take its direction from an Arabic name.
  ofHost: phrase("\u200e{name}'s Lounge", "غرفة {name}"),
  yours: phrase("Your Lounge", "غرفتك"),
  private: phrase("Private", "خاصة"),
  full: phrase("Full", "ممتلئة"),
  hostAway: phrase(
    "The host is away at the moment. You can join and wait.",
    "المضيف غائب الآن. يمكنك الانضمام وانتظاره.",
  ),
  noSpectators: phrase(
    "Its match has started, and is closed to spectators.",
    "بدأت المباراة، والمشاهدة غير مسموح بها.",
  ),
  over: phrase("This Lounge's match is over.", "انتهت مباراة هذه الغرفة."),
  closed: phrase("This Lounge has closed.", "أُغلقت هذه الغرفة."),
  others: phrase("Find another Lounge", "ابحث عن غرفة أخرى"),
};

export const emptySeats = counted(
  ["{n} empty seat", "{n} empty seats"],
  ["مقعد شاغر", "مقعدان شاغران", "{n} مقاعد شاغرة", "{n} مقعدًا شاغرًا", "{n} مقعد شاغر"],
);

export const rematch = {
  offer: phrase("Rematch", "إعادة المباراة"),
  offeredBy: phrase("{name} offers a rematch", "عرض من {name} لإعادة المباراة"),
  accept: phrase("Accept the rematch", "اقبل العرض"),
  decline: phrase("Decline", "اعتذر"),
  declined: phrase("You declined the rematch.", "اعتذرت عن إعادة المباراة."),
  withdrawn: phrase("The rematch is no longer on offer.", "لم يعد عرض إعادة المباراة قائمًا."),
  awaited: phrase(
    "Waiting for those invited. The match can start without them in {time}.",
    "بانتظار ردّ المدعوين. يمكن البدء من دونهم بعد {time}.",
  ),
};

export const concerns = {
  title: phrase("What is going on", "ما يجري الآن"),
  matchStarted: phrase("Your match has started", "بدأت مباراتك"),
  yourTurn: phrase("It is your turn in your match", "حان دورك في مباراتك"),
  inLounge: phrase("You have a seat in {name}", "لك مقعد في {name}"),
  stakeWaits: phrase("The stake in {name} needs your answer", "الرهان في {name} بانتظار موافقتك"),
  searchGoesOn: phrase("Your search for a Ranked match goes on.", "ما زال بحثك عن مباراة مصنّفة مستمرًا."),
  searchEnded: phrase("Your search has ended.", "انتهى بحثك."),
  seatLost: phrase("You no longer have your seat in the Lounge.", "لم يعد لك مقعد في الغرفة."),
};

export const waysOn = {
  register: phrase("Create an account", "أنشئ حسابًا"),
  keepsAll: phrase(
    "With a new account you keep your name and coins, and come back here.",
    "بإنشاء حساب تحتفظ باسمك والكوينز، ثم تعود إلى هنا.",
  ),
  claim: phrase("Claim the daily bonus: {coins}", "استلم المكافأة اليومية: {coins}"),
  bonusIn: phrase("Your next daily bonus comes in {time}.", "مكافأتك اليومية التالية بعد {time}."),
  resetsIn: phrase("The limit resets in {time}.", "يتجدد الحدّ بعد {time}."),
  practice: phrase("Play Practice", "العب Practice"),
  freeLounge: phrase("Lounge with no stake", "Lounge بلا رهان"),
  ranked: phrase("Play Ranked", "العب مباراة مصنّفة"),
};

export const signIn = {
  short: phrase("Sign in", "دخول"),
  action: phrase("Sign in", "تسجيل الدخول"),
  ended: phrase("You are signed out", "سُجّل خروجك"),
  endedFor: phrase(
    "This device is no longer signed in as {name}. Sign in again to get back to your coins and rating.",
    "لم يعد هذا الجهاز مسجّلًا باسم {name}. سجّل الدخول من جديد لتعود إلى الكوينز وتصنيفك.",
  ),
  endedForGuest: phrase(
    "The guest {name} is no longer on this device. If you have an account, sign in to it.",
    "لم يعد الضيف {name} موجودًا على هذا الجهاز. إن كان لك حساب فسجّل الدخول إليه.",
  ),
  newGuest: phrase("Start again as a new guest", "ابدأ من جديد كضيف"),
};
