import { BotLevel, RoomKind, Speed } from "../gen/taheet/game/v1/game_pb";
import { counted, type Phrase, phrase } from "../language/phrase";

export const common = {
  home: phrase("Home", "الرئيسية"),
  sections: phrase("Sections", "الأقسام"),
  friends: phrase("Friends", "الأصدقاء"),
  requests: phrase("Requests: {n}", "الطلبات: {n}"),
  back: phrase("Back", "رجوع"),
  close: phrase("Close", "إغلاق"),
  cancel: phrase("Cancel", "إلغاء"),
  save: phrase("Save", "حفظ"),
  retry: phrase("Try again", "حاول مرة أخرى"),
  more: phrase("Show more", "عرض المزيد"),
  loading: phrase("Loading…", "جارٍ التحميل…"),
  reconnecting: phrase("Reconnecting…", "نحاول إعادة الاتصال…"),
  notFound: phrase("There is no such page.", "هذه الصفحة غير موجودة."),
  copied: phrase("Link copied.", "نُسخ الرابط."),
  copyThis: phrase("Copy this:", "انسخ هذا:"),
  you: phrase("You", "أنت"),
  bot: phrase("Bot", "بوت"),
  formerPlayer: phrase("Former player", "لاعب سابق"),
  player: phrase("Player", "اللاعب"),
  coins: phrase("Coins", "الكوينز"),
  rating: phrase("Rating", "التصنيف"),
  place: phrase("Place", "المركز"),
  seats: phrase("Seats", "المقاعد"),
  stages: phrase("Stages", "المراحل"),
  speed: phrase("Speed", "السرعة"),
  stage: phrase("Stage {n}", "المرحلة {n}"),
  noStake: phrase("No stake", "بلا رهان"),
  stakeEach: phrase("Stake {n} a stage", "الرهان {n} للمرحلة"),
  fewer: phrase("Fewer: {what}", "إنقاص {what}"),
  greater: phrase("More: {what}", "زيادة {what}"),
  all: phrase("All", "الكل"),
};

export const playerCount = counted(
  ["{n} player", "{n} players"],
  ["لاعب واحد", "لاعبان", "{n} لاعبين", "{n} لاعبًا", "{n} لاعب"],
);
export const stageCount = counted(
  ["{n} stage", "{n} stages"],
  ["مرحلة واحدة", "مرحلتان", "{n} مراحل", "{n} مرحلة", "{n} مرحلة"],
);
export const secondCount = counted(
  ["{n} second", "{n} seconds"],
  ["ثانية واحدة", "ثانيتان", "{n} ثوانٍ", "{n} ثانية", "{n} ثانية"],
);

export const kinds: Record<RoomKind, Phrase> = {
  [RoomKind.UNSPECIFIED]: phrase("Match", "مباراة"),
  [RoomKind.PRACTICE]: phrase("Practice", "Practice"),
  [RoomKind.LOUNGE]: phrase("Lounge", "Lounge"),
  [RoomKind.RANKED]: phrase("Ranked", "مصنّفة"),
};

const normal = phrase("Normal", "عادية");
export const speeds: Record<Speed, Phrase> = {
  [Speed.UNSPECIFIED]: normal,
  [Speed.RELAXED]: phrase("Relaxed", "هادئة"),
  [Speed.NORMAL]: normal,
  [Speed.FAST]: phrase("Fast", "سريعة"),
  [Speed.INSTANT]: phrase("Instant", "فورية"),
};

const medium = phrase("Medium", "متوسط");
export const levels: Record<BotLevel, Phrase> = {
  [BotLevel.UNSPECIFIED]: medium,
  [BotLevel.EASY]: phrase("Easy", "سهل"),
  [BotLevel.MEDIUM]: medium,
  [BotLevel.HARD]: phrase("Hard", "صعب"),
};

/** By a bot's number, or else by its seat. */
export const botNames = [
  phrase("Suhail", "سهيل"),
  phrase("Saqr", "صقر"),
  phrase("Najm", "نجم"),
  phrase("Barq", "برق"),
  phrase("Raad", "رعد"),
  phrase("Badr", "بدر"),
  phrase("Laith", "ليث"),
  phrase("Ghaith", "غيث"),
  phrase("Shihab", "شهاب"),
  phrase("Bahr", "بحر"),
  phrase("Saif", "سيف"),
  phrase("Hilal", "هلال"),
  phrase("Fajr", "فجر"),
];
