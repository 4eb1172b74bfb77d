import { phrase } from "../../src/language/phrase";

export const charts = {
  title: phrase("Overview", "نظرة عامة"),
  span: phrase("Period", "الفترة"),
  utc: phrase("Days are in UTC, and today is not over.", "الأيام بالتوقيت العالمي، واليوم الحالي لم يكتمل."),
  day: phrase("Day", "اليوم"),
  asTable: phrase("Show as a table", "عرض في جدول"),
  playersToday: phrase("Players today", "لاعبو اليوم"),
  playersThisMonth: phrase("Players in 30 days", "لاعبو آخر 30 يومًا"),
  matchesToday: phrase("Matches today", "مباريات اليوم"),
  atStake: phrase("Coins at stake", "كوينز محجوزة للرهان"),
  players: phrase("Active players", "اللاعبون النشطون"),
  daily: phrase("Daily", "يوميًا"),
  monthly: phrase("Monthly", "شهريًا"),
  newPlayers: phrase("New", "الجدد"),
  retention: phrase("Retention, %", "نسبة العائدين، %"),
  retentionMeans: phrase(
    "The share of each day's new players who came back that many days later.",
    "نسبة من عادوا بعد تلك المدة من اللاعبين الجدد في كل يوم.",
  ),
  after1: phrase("Day 1", "بعد يوم"),
  after7: phrase("Day 7", "بعد 7 أيام"),
  after30: phrase("Day 30", "بعد 30 يومًا"),
  matches: phrase("Matches by kind", "المباريات بحسب النوع"),
  waits: phrase("Queue waits, in seconds", "مدة الانتظار بالثواني"),
  median: phrase("Median", "الوسيط"),
  p95: phrase("95th percentile", "المئين 95"),
  tickets: phrase("Seated: {seated}. Gave up: {abandoned}.", "وجدوا مقعدًا: {seated}. انصرفوا: {abandoned}."),
  coinFlow: phrase("Coins created and destroyed", "الكوينز المُصدَرة والمسحوبة"),
  created: phrase("Created", "المُصدَرة"),
  destroyed: phrase("Destroyed", "المسحوبة"),
  held: phrase("Coins held by players", "الكوينز لدى اللاعبين"),
};

export const rooms = {
  title: phrase("Live rooms", "الطاولات الجارية"),
  running: phrase("Matches being played", "المباريات الجارية الآن"),
  none: phrase("No such match is being played.", "لا توجد مباراة جارية هنا."),
  noCards: phrase("No card is shown before a match ends.", "لا تُعرض أي ورقة قبل انتهاء المباراة."),
  name: phrase("Name", "الاسم"),
  stage: phrase("Stage", "المرحلة"),
  notDealt: phrase("Not dealt yet", "لم توزَّع الأوراق بعد"),
  opened: phrase("Opened", "وقت البدء"),
  lastMove: phrase("Last move", "آخر حركة"),
  voided: phrase("Voided", "ملغاة"),
  voiding: phrase("Being voided", "جارٍ الإلغاء"),
  voidMeans: phrase(
    "The match ends now with no result. Every stake is refunded, and its players are told.",
    "تنتهي المباراة الآن بلا نتيجة، وتُردّ كل الرهانات، ويُبلَّغ لاعبوها.",
  ),
  voidDone: phrase(
    "The match is voided, and its stakes are on their way back.",
    "أُلغيت المباراة، والرهانات في طريقها إلى أصحابها.",
  ),
  voidPending: phrase(
    "The room's server is away. The match will be voided when a server takes it over.",
    "خادم الطاولة غير متاح. ستُلغى المباراة حين يتولاها خادم آخر.",
  ),
};

export const announcements = {
  title: phrase("Announcements", "الإعلانات"),
  toEveryone: phrase("Shown to every player", "تظهر لكل اللاعبين"),
  none: phrase("Nothing has been announced.", "لم يُنشر أي إعلان."),
  arabic: phrase("In Arabic", "بالعربية"),
  english: phrase("In English", "بالإنجليزية"),
  startsOrNow: phrase("From (empty for now)", "من (فارغ = الآن)"),
  scheduled: phrase("Scheduled", "مجدوَل"),
  showing: phrase("Showing", "معروض"),
};

export const settings = {
  title: phrase("Game settings", "إعدادات اللعبة"),
  change: phrase("Change", "تغيير"),
  lastChange: phrase("Last changed by {name}, {time}.", "آخر تغيير: {name}، {time}."),
  maintenance: phrase("Maintenance", "الصيانة"),
  maintenanceMeans: phrase(
    "While it is on, no match starts. Those that are running go on to their end.",
    "أثناء الصيانة لا تبدأ أي مباراة، وتستمر المباريات الجارية حتى نهايتها.",
  ),
  maintenanceBanner: phrase("Maintenance is on: no match can start.", "وضع الصيانة مفعّل: لا يمكن بدء أي مباراة."),
  on: phrase("On", "مفعّلة"),
  off: phrase("Off", "غير مفعّلة"),
  startMaintenance: phrase("Start maintenance", "بدء الصيانة"),
  endMaintenance: phrase("End maintenance", "إنهاء الصيانة"),
  changeEnd: phrase("Change the estimate", "تغيير الموعد"),
  expectedEnd: phrase("When players should expect it to end (optional)", "موعد الانتهاء المعلَن للاعبين (اختياري)"),
  expectedAt: phrase(
    "Expected to end {time}. It ends only when it is turned off.",
    "الانتهاء المتوقع: {time}. ولا تنتهي إلا بإيقافها من هنا.",
  ),
  version: phrase("Minimum client version", "أدنى إصدار للتطبيق"),
  versionMeans: phrase(
    "An older client starts no match, and is told to update.",
    "لا يبدأ الإصدار الأقدم أي مباراة، ويُطلب من صاحبه التحديث.",
  ),
  versionOrNone: phrase("Version (empty for any)", "الإصدار (فارغ = أي إصدار)"),
  anyVersion: phrase("Any", "أي إصدار"),
  bonusMeans: phrase("What each player can claim once a day.", "ما يستلمه كل لاعب مرة في اليوم."),
  bonusDefault: phrase("0 goes back to the installation's own {n}.", "القيمة 0 تعيدها إلى الأصل، وهو {n}."),
  retention: phrase("Keeping matches", "حفظ المباريات"),
  retentionMeans: phrase("How long a finished match and its replay are kept.", "مدة حفظ المباراة المنتهية وإعادتها."),
  retentionWarning: phrase(
    "Older matches start to be removed within a minute, and cannot be brought back.",
    "يبدأ حذف المباريات الأقدم خلال دقيقة، ولا يمكن استرجاعها.",
  ),
  retentionDays: phrase("Days, from 30 (0 keeps them for ever)", "عدد الأيام، 30 فأكثر (0 = حفظ دائم)"),
  forEver: phrase("For ever", "حفظ دائم"),
  oldestMatch: phrase("The oldest match ended {time}.", "انتهت أقدم مباراة في {time}."),
  key: phrase("Signing key", "مفتاح التوقيع"),
  keyMeans: phrase(
    "It signs players' access tokens. A new one signs nobody out.",
    "تُوقَّع به رموز دخول اللاعبين، وتبديله لا يُخرج أحدًا.",
  ),
  leaked: phrase("It has leaked: refuse the old key's tokens at once", "تسرّب المفتاح: ارفض رموزه القديمة فورًا"),
};

export const queues = {
  title: phrase("Ranked queues", "قوائم انتظار المصنّفة"),
  queue: phrase("Queue", "قائمة الانتظار"),
  id: phrase("Id, in lowercase Latin letters and digits", "المعرّف، بحروف لاتينية صغيرة وأرقام"),
  add: phrase("Add a queue", "إضافة قائمة"),
  restore: phrase("Restore the defaults", "استعادة الأصل"),
  botsFill: phrase("Bots fill it", "تكملها البوتات"),
  waiting: phrase("Waiting", "المنتظرون"),
  endsSearches: phrase(
    "Players who wait in a queue that changes or goes must search again. Running matches are untouched.",
    "على من ينتظر في قائمة تتغيّر أو تُحذف أن يبحث من جديد، ولا تتأثر المباريات الجارية.",
  ),
};
