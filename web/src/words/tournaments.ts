import {
  Cancellation,
  EntrantState,
  TournamentFormat,
  TournamentState,
  TournamentTableState,
} from "../gen/taheet/matchmaking/v1/tournament_pb";
import { counted, type Phrase, phrase } from "../language/phrase";

export const tournaments = {
  current: phrase("Coming up", "القادمة"),
  mine: phrase("Mine", "بطولاتي"),
  finished: phrase("Finished", "المنتهية"),
  noneCurrent: phrase(
    "No tournament is announced. Host one for your friends.",
    "لا بطولات معلنة الآن. نظّم واحدة لأصدقائك.",
  ),
  noneMine: phrase("The tournaments that you enter will be here.", "ستجد هنا البطولات التي تسجّل فيها."),
  noneFinished: phrase("No tournament has finished yet.", "لم تنتهِ أي بطولة بعد."),
  code: phrase("Tournament code", "رمز البطولة"),
  codeOrLink: phrase("A private tournament's code or link", "رمز بطولة خاصة أو رابطها"),
  share: phrase("Share", "شارك"),
  entered: phrase("Entered", "مسجّل"),
  free: phrase("Free entry", "الاشتراك مجاني"),
  fee: phrase("Entry fee {n}", "رسم الاشتراك {n}"),
  pool: phrase("Prize pool {n}", "مجموع الجوائز {n}"),
  startsIn: phrase("Starts in {time}", "تبدأ بعد {time}"),
  endsIn: phrase("Last tables in {time}", "آخر الطاولات بعد {time}"),
  lastTables: phrase("The last tables are playing", "الطاولات الأخيرة تلعب الآن"),
  whenStarted: phrase("Starts when its organiser says, by {time}", "تبدأ حين يقرّر منظّمها، في موعد أقصاه {time}"),
  paused: phrase("It waits for maintenance to end.", "البطولة تنتظر انتهاء الصيانة."),
  watchFinal: phrase("Watch the final", "شاهد النهائي"),
  replayFinal: phrase("Replay the final", "أعد مشاهدة النهائي"),
  about: phrase("Rules", "القواعد"),
  bracket: phrase("Rounds", "الأدوار"),
  tables: phrase("Tables", "الطاولات"),
  standings: phrase("Standings", "الترتيب"),
  entrants: phrase("Entrants", "المشاركون"),
  noEntrants: phrase("Nobody has entered yet.", "لم يسجّل أحد بعد."),
  prizes: phrase("Prizes", "الجوائز"),
  poolGrows: phrase("The prizes grow with each entry.", "تكبر الجوائز مع كل مشترك."),
  previous: phrase("Previous", "السابق"),
  next: phrase("Next", "التالي"),
  trophies: phrase("Trophies", "الكؤوس"),
};

export const entry = {
  enter: phrase("Enter", "سجّل"),
  enterFor: phrase("Enter for {n} coins", "سجّل مقابل {n} من الكوينز"),
  feeHeld: phrase(
    "The fee is held now, and comes back if you withdraw before the start.",
    "يُحجز الرسم الآن، ويعود إليك إن انسحبت قبل بداية البطولة.",
  ),
  feeHeldInArena: phrase(
    "The fee is held now, and comes back if you withdraw before your first match.",
    "يُحجز الرسم الآن، ويعود إليك إن انسحبت قبل مباراتك الأولى.",
  ),
  entered: phrase("You have entered. Check-in opens at {time}.", "أنت مسجّل. يبدأ تأكيد الحضور في {time}."),
  mustCheckIn: phrase("Check in, or you will not be seated.", "أكّد حضورك، وإلا فلن تُخصَّص لك طاولة."),
  checkIn: phrase("Check in", "أكّد الحضور"),
  ready: phrase(
    "You have checked in. Keep the game open, and you will be taken to your table.",
    "حضورك مؤكَّد. أبقِ اللعبة مفتوحة وسننقلك إلى طاولتك.",
  ),
  through: phrase(
    "You are through. The next round starts when this one's last table ends.",
    "تأهّلت. يبدأ الدور التالي حين تنتهي آخر طاولات هذا الدور.",
  ),
  seating: phrase("Finding your next table…", "نجهّز طاولتك التالية…"),
  playing: phrase("Your match is being played.", "مباراتك جارية الآن."),
  toTable: phrase("Go to my table", "اذهب إلى طاولتي"),
  leaving: phrase("You will not be seated after this match.", "لن تُخصَّص لك طاولة بعد هذه المباراة."),
  resting: phrase("You are resting, and keep your points.", "أنت في استراحة، ونقاطك محفوظة."),
  rest: phrase("Take a rest", "خذ استراحة"),
  resume: phrase("Play again", "عُد إلى اللعب"),
  out: phrase("Your tournament is over.", "انتهى مشوارك في البطولة."),
  champion: phrase("You are the champion!", "البطولة لك!"),
  place: phrase("Your place: {n}", "مركزك: {n}"),
  points: phrase("Points: {n}", "نقاطك: {n}"),
  withheld: phrase(
    "{n} of it was withheld, past the daily limit on winnings.",
    "لم يُدفع منها {n} لتجاوزها حدّ الأرباح اليومي.",
  ),
  missed: phrase("You did not take part. Any fee is refunded.", "لم تشارك في البطولة، ويُردّ رسم الاشتراك إن وُجد."),
  withdraw: phrase("Withdraw", "انسحب"),
  withdrawTitle: phrase("Withdraw from the tournament?", "أتنسحب من البطولة؟"),
  withdrawForGood: phrase(
    "You cannot come back to it, and an entry fee is not refunded.",
    "لن تستطيع العودة إليها، ولا يُردّ رسم الاشتراك.",
  ),
};

export const hosting = {
  host: phrase("Host a tournament", "نظّم بطولة"),
  note: phrase(
    "It is private and free: only those with its link can enter. It needs at least four players.",
    "بطولة خاصة ومجانية لا يدخلها إلا من معه رابطها، وتحتاج إلى أربعة لاعبين على الأقل.",
  ),
  name: phrase("Tournament name", "اسم البطولة"),
  format: phrase("Format", "النظام"),
  seats: phrase("Seats at a table", "مقاعد الطاولة"),
  advance: phrase("Go through from each", "المتأهلون من كل طاولة"),
  minutes: phrase("Length in minutes", "المدة بالدقائق"),
  start: phrase("Start", "البداية"),
  byHand: phrase("When I say", "حين أقرّر"),
  byHandMeans: phrase(
    "Start it within two hours, or it is cancelled. While they wait, its players cannot join a Lounge or a Ranked match.",
    "ابدأها خلال ساعتين وإلا أُلغيت. ولا يستطيع لاعبوها أثناء الانتظار دخول Lounge أو مباراة مصنّفة.",
  ),
  atTime: phrase("At a set time", "في موعد محدد"),
  time: phrase("Date and time", "اليوم والساعة"),
  startNow: phrase("Start the tournament", "ابدأ البطولة"),
  needs: phrase("Checked in: {n} of the {least} needed", "الحاضرون: {n}، والمطلوب {least}"),
  cancel: phrase("Cancel the tournament", "ألغِ البطولة"),
  cancelMeans: phrase("Those who have entered will be told.", "سيصل إشعار بذلك إلى من سجّلوا."),
  removeMeans: phrase("They will not be able to enter it again.", "من تُخرجه لا يستطيع التسجيل فيها من جديد."),
};

export const bracket = {
  round: phrase("Round", "الدور"),
  roundN: phrase("Round {n}", "الدور {n}"),
  final: phrase("Final", "النهائي"),
  myPath: phrase("My tables", "طاولاتي"),
  allTables: phrase("All tables", "كل الطاولات"),
  table: phrase("Table {n}", "الطاولة {n}"),
  through: phrase("Through", "تأهّل"),
  replayed: phrase("Played again after its first match was voided.", "أُعيدت بعد إلغاء مباراتها الأولى."),
  notDrawn: phrase("Its tables are drawn when the round before it ends.", "تُجرى قرعته عند انتهاء الدور الذي قبله."),
  none: phrase("No table yet.", "لا طاولات بعد."),
  wins: phrase("Matches {n} · Won {wins}", "المباريات {n} · الفوز {wins}"),
};

export const rules = {
  knockout: phrase(
    "Each round's tables are drawn by lot. From each, {who}, until one table is left.",
    "تُوزَّع طاولات كل دور بالقرعة، ويتأهل من كل طاولة {who}، حتى تبقى طاولة واحدة.",
  ),
  byes: phrase(
    "When the numbers do not divide evenly, some players go through a round without playing.",
    "إذا لم ينقسم العدد على الطاولات بالتساوي، تأهّل بعض اللاعبين في ذلك الدور دون لعب.",
  ),
  arena: phrase(
    "For {length}, you are seated again each time that you finish. Each player whom you finish above is a point. You can join late, and rest.",
    "المدة {length}، وكلما أنهيت مباراة جلست إلى طاولة جديدة. لك نقطة عن كل لاعب تسبقه، ويمكنك الانضمام متأخرًا وأخذ استراحة.",
  ),
  checkIn: phrase(
    "Check in before the start. With fewer than {least} checked in, it is cancelled and every fee is refunded.",
    "أكّد حضورك قبل البداية. إذا قلّ الحاضرون عن {least} أُلغيت البطولة ورُدّت الرسوم.",
  ),
  onePlace: phrase(
    "From checking in until you are out, you cannot join a Lounge or a Ranked match.",
    "من تأكيد الحضور حتى خروجك لا يمكنك دخول Lounge أو مباراة مصنّفة.",
  ),
  tableTies: phrase(
    "At a table, fewer stages lost comes first, then the lower sum of places, then the better place in the last stage.",
    "على الطاولة يتقدّم الأقل خسارة للمراحل، ثم الأقل في مجموع المراكز، ثم الأفضل مركزًا في المرحلة الأخيرة.",
  ),
  knockoutTies: phrase(
    "Those who go out in the same round share a place, and split its prizes.",
    "من يخرجون في الدور نفسه يتشاركون المركز ويتقاسمون جوائزه.",
  ),
  arenaTies: phrase(
    "On equal points, more wins comes first, then fewer matches. Those still equal share a place, and split its prizes.",
    "عند تساوي النقاط يتقدّم الأكثر فوزًا، ثم الأقل مباريات. ومن بقوا متساوين يتشاركون المركز ويتقاسمون جوائزه.",
  ),
  knockoutAbsence: phrase(
    "Nobody is waited for: a bot plays for whoever is away. A voided match is played again once, and after that lots decide it.",
    "لا ننتظر أحدًا؛ فالغائب يلعب عنه بوت. والمباراة الملغاة تُعاد مرة واحدة، ثم تحسمها القرعة.",
  ),
  arenaAbsence: phrase(
    "You are seated only while you have the game open. A voided match gives no points.",
    "لا تُخصَّص لك طاولة إلا واللعبة مفتوحة عندك. والمباراة الملغاة لا نقاط فيها.",
  ),
  unrated: phrase("Its matches have no stake, and do not change your rating.", "مبارياتها بلا رهان ولا تغيّر تصنيفك."),
  prizeLimit: phrase(
    "The daily limit on winnings can hold back part of a prize.",
    "قد يمنع حدّ الأرباح اليومي دفع جزء من الجائزة.",
  ),
};

export const goThrough = counted(
  ["the winner goes through", "the best {n} go through"],
  ["الفائز", "الأول والثاني", "أفضل {n} لاعبين", "أفضل {n} لاعبًا", "أفضل {n} لاعب"],
);
export const minuteCount = counted(
  ["{n} minute", "{n} minutes"],
  ["دقيقة واحدة", "دقيقتان", "{n} دقائق", "{n} دقيقة", "{n} دقيقة"],
);
export const pointCount = counted(
  ["{n} point", "{n} points"],
  ["نقطة واحدة", "نقطتان", "{n} نقاط", "{n} نقطة", "{n} نقطة"],
);
export const entrantCount = counted(
  ["{n} entrant", "{n} entrants"],
  ["مشارك واحد", "مشاركان", "{n} مشاركين", "{n} مشاركًا", "{n} مشارك"],
);
export const seatCount = counted(
  ["{n} seat a table", "{n} seats a table"],
  ["مقعد للطاولة", "مقعدان للطاولة", "{n} مقاعد للطاولة", "{n} مقعدًا للطاولة", "{n} مقعد للطاولة"],
);

const knockout = phrase("Knockout", "خروج المغلوب");
export const formats: Record<TournamentFormat, Phrase> = {
  [TournamentFormat.UNSPECIFIED]: knockout,
  [TournamentFormat.KNOCKOUT]: knockout,
  [TournamentFormat.ARENA]: phrase("Arena", "حلبة"),
};

const entriesOpen = phrase("Entries open", "التسجيل مفتوح");
export const states: Record<TournamentState, Phrase> = {
  [TournamentState.UNSPECIFIED]: entriesOpen,
  [TournamentState.SCHEDULED]: entriesOpen,
  [TournamentState.CHECK_IN]: phrase("Check-in open", "تأكيد الحضور"),
  [TournamentState.RUNNING]: phrase("Under way", "جارية"),
  [TournamentState.FINISHED]: phrase("Finished", "انتهت"),
  [TournamentState.CANCELLED]: phrase("Cancelled", "أُلغيت"),
};

const byStaff = phrase("The organisers cancelled it.", "ألغتها الإدارة.");
export const cancellations: Record<Cancellation, Phrase> = {
  [Cancellation.UNSPECIFIED]: byStaff,
  [Cancellation.TOO_FEW]: phrase("It was cancelled for lack of players.", "أُلغيت لقلّة اللاعبين."),
  [Cancellation.BY_STAFF]: byStaff,
  [Cancellation.BY_HOST]: phrase("Its host cancelled it.", "ألغاها منظّمها."),
  [Cancellation.NOT_STARTED]: phrase(
    "It was cancelled because it did not start in time.",
    "أُلغيت لأنها لم تبدأ في وقتها.",
  ),
};
export const feesRefunded = phrase("Every fee is refunded.", "تُردّ كل الرسوم إلى أصحابها.");

const notCheckedIn = phrase("Not checked in", "لم يؤكّد الحضور");
export const entrantStates: Record<EntrantState, Phrase> = {
  [EntrantState.UNSPECIFIED]: notCheckedIn,
  [EntrantState.ENTERED]: notCheckedIn,
  [EntrantState.WAITING]: phrase("Ready", "جاهز"),
  [EntrantState.PLAYING]: phrase("Playing", "في مباراة"),
  [EntrantState.RESTING]: phrase("Resting", "في استراحة"),
  [EntrantState.DONE]: phrase("Done", "أنهى مشاركته"),
  [EntrantState.MISSED]: phrase("Did not take part", "لم يشارك"),
  [EntrantState.REMOVED]: phrase("Taken out", "أُخرج"),
};

const opening = phrase("Starting", "تبدأ الآن");
export const tableStates: Record<TournamentTableState, Phrase> = {
  [TournamentTableState.UNSPECIFIED]: opening,
  [TournamentTableState.OPENING]: opening,
  [TournamentTableState.PLAYING]: states[TournamentState.RUNNING],
  [TournamentTableState.FINISHED]: states[TournamentState.FINISHED],
  [TournamentTableState.BYE]: phrase("Through without playing", "تأهّل دون لعب"),
  [TournamentTableState.VOIDED]: phrase("Voided", "مباراة ملغاة"),
};
