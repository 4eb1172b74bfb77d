import { phrase } from "../language/phrase";

export const bulletin = {
  maintenance: phrase(
    "The game is under maintenance. Matches in play go on, but no new one starts.",
    "اللعبة تحت الصيانة. المباريات الجارية مستمرة، ولا تبدأ مباريات جديدة.",
  ),
  expectedEnd: phrase("Expected end: {time}.", "الانتهاء المتوقع: {time}."),
  searchPaused: phrase("Your search waits for maintenance to end", "بحثك ينتظر انتهاء الصيانة"),
  outdated: phrase(
    "This version of the game is too old to start a match.",
    "هذه النسخة من اللعبة قديمة ولا تبدأ بها مباريات جديدة.",
  ),
  updateReady: phrase("A new version of the game is ready.", "نسخة جديدة من اللعبة جاهزة."),
  partMissing: phrase(
    "This part of the game could not be loaded. Check your connection.",
    "تعذّر تحميل هذا الجزء من اللعبة. تحقّق من اتصالك.",
  ),
  reload: phrase("Update now", "حدّث الآن"),
};
