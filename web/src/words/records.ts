import { Cause } from "../gen/taheet/economy/v1/economy_pb";
import { counted, type Phrase, phrase } from "../language/phrase";

export const purse = {
  title: phrase("Wallet", "المحفظة"),
  available: phrase("Available coins", "الكوينز المتاحة"),
  held: phrase("Held for matches and tournaments: {n}", "محجوز للمباريات والبطولات: {n}"),
  playMoney: phrase(
    "Coins are play money: never bought, never cashed out.",
    "الكوينز للعب فقط: لا تُشترى ولا تُستبدل بمال.",
  ),
  bonus: phrase("Daily bonus", "المكافأة اليومية"),
  claim: phrase("Claim {coins}", "استلم {coins}"),
  nextBonus: phrase("Next in {time}", "التالية بعد {time}"),
  winnings: phrase(
    "Won today from Lounges, bots and new accounts: {n} of {limit}",
    "أرباح اليوم من Lounge والبوتات والحسابات الجديدة: {n} من {limit}",
  ),
  history: phrase("History", "السجل"),
  balance: phrase("Balance {n}", "الرصيد {n}"),
  won: phrase("Won in a match", "ربح من مباراة"),
  lost: phrase("Lost in a match", "خسارة في مباراة"),
  even: phrase("Broke even in a match", "مباراة بلا ربح ولا خسارة"),
  cameBack: phrase("Staked {staked}, got back {back}", "الرهان {staked}، وعاد إليك {back}"),
  feeAndPrize: phrase("Fee {fee}, prize {prize}", "الرسم {fee}، والجائزة {prize}"),
  whyWithheld: phrase("Won from new accounts, past the daily limit", "أرباح من حسابات جديدة تجاوزت الحدّ اليومي"),
  empty: phrase("Nothing yet.", "لا شيء بعد."),
};

export const causes: Record<Cause, Phrase> = {
  [Cause.UNSPECIFIED]: phrase("Adjustment", "تعديل"),
  [Cause.STARTING_COINS]: phrase("Starting coins", "رصيد البداية"),
  [Cause.DAILY_BONUS]: purse.bonus,
  [Cause.GRANT]: phrase("Gift", "هدية"),
  [Cause.HOLD]: phrase("Stake held", "حجز الرهان"),
  [Cause.SETTLEMENT]: phrase("Match settled", "تسوية مباراة"),
  [Cause.REFUND]: phrase("Stake refunded", "استرداد الرهان"),
  [Cause.CLOSURE]: phrase("Account closed", "إغلاق الحساب"),
  [Cause.TAKEN_BACK]: phrase("Taken back by the moderators", "سحبها المشرفون"),
  [Cause.WITHHELD]: phrase("Winnings withheld", "أرباح لم تُدفع"),
  [Cause.ENTRY_FEE]: phrase("Tournament fee held", "حجز رسم بطولة"),
  [Cause.ENTRY_REFUND]: phrase("Tournament fee refunded", "استرداد رسم بطولة"),
  [Cause.TOURNAMENT_RESULT]: phrase("Tournament result", "نتيجة بطولة"),
};

export const board = {
  title: phrase("Leaders", "المتصدرون"),
  show: phrase("Show", "العرض"),
  top: phrase("Top", "القمة"),
  aroundMe: phrase("Around me", "حولي"),
  amongFriends: phrase("Among my friends", "بين أصدقائي"),
  seasons: phrase("Season", "الموسم"),
  season: phrase("Season {n}", "الموسم {n}"),
  until: phrase("Until {date}", "حتى {date}"),
  empty: phrase(
    "Nobody is on this board yet. Ranked matches put you here.",
    "لا أحد على اللوحة بعد. العب مباريات مصنّفة لتظهر هنا.",
  ),
  takenOff: phrase(
    "The moderators have taken you off the leaderboards. You can still play Ranked.",
    "أزالك المشرفون من لوحة المتصدرين، وما زال بإمكانك لعب المباريات المصنّفة.",
  ),
  established: phrase(
    "An opponent is established once they have played a fair number of Ranked matches against different people.",
    "الخصم المتمرّس من لعب عددًا كافيًا من المباريات المصنّفة ضد أشخاص مختلفين.",
  ),
  notOnIt: phrase(
    "You are not on this board yet. Ranked matches put you here.",
    "لست على اللوحة بعد. العب مباريات مصنّفة لتظهر هنا.",
  ),
};

export const opponentsNeeded = counted(
  [
    "Meet {n} more established opponent in Ranked to earn a place on the board.",
    "Meet {n} more established opponents in Ranked to earn a place on the board.",
  ],
  [
    "بقي أن تواجه خصمًا متمرّسًا واحدًا في المباريات المصنّفة لتظهر على اللوحة.",
    "بقي أن تواجه خصمين متمرّسين في المباريات المصنّفة لتظهر على اللوحة.",
    "بقي أن تواجه {n} خصوم متمرّسين في المباريات المصنّفة لتظهر على اللوحة.",
    "بقي أن تواجه {n} خصمًا متمرّسًا في المباريات المصنّفة لتظهر على اللوحة.",
    "بقي أن تواجه {n} خصم متمرّس في المباريات المصنّفة لتظهر على اللوحة.",
  ],
);

export const profile = {
  title: phrase("Profile", "الملف"),
  provisional: phrase("Provisional", "مبدئي"),
  rank: phrase("Rank {n}", "الترتيب {n}"),
  chart: phrase("Rating over time", "تطوّر التصنيف"),
  chartSummary: phrase("Rating went from {from} to {to}.", "تغيّر التصنيف من {from} إلى {to}."),
  noChart: phrase("The chart begins with the first Ranked match.", "يبدأ الرسم مع أول مباراة مصنّفة."),
  statistics: phrase("Statistics", "الإحصاءات"),
};

export const statistics = {
  matches: phrase("Matches", "المباريات"),
  matchesWon: phrase("Matches won", "مرات الفوز"),
  stages: phrase("Stages", "المراحل"),
  stagesLost: phrase("Stages lost", "مراحل خاسرة"),
  firstOuts: phrase("First out", "الخروج أولًا"),
  meanPlace: phrase("Mean place", "متوسط المركز"),
  taheetsGiven: phrase("TAHEETs given", "TAHEET على الخصوم"),
  taheetsTaken: phrase("TAHEETs taken", "TAHEET من الخصوم"),
  burnsWon: phrase("Burns won", "الفوز بـ Burn"),
  streak: phrase("Streak without a loss", "سلسلة بلا خسارة"),
  bestStreak: phrase("Best streak", "أطول سلسلة"),
};

export const matches = {
  title: phrase("Matches", "مبارياتي"),
  kind: phrase("Kind of match", "نوع المباراة"),
  placeOf: phrase("Place {n} of {total}", "المركز {n} من {total}"),
  unfinished: phrase("Not finished", "لم تكتمل"),
  empty: phrase(
    "Your finished matches will be here, each with its replay.",
    "ستجد هنا مبارياتك المنتهية، ومع كل منها إعادتها.",
  ),
};
