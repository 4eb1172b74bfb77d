import { phrase } from "../language/phrase";

export const account = {
  guest: phrase("Guest", "ضيف"),
  settings: phrase("Settings", "الإعدادات"),
  game: phrase("Game", "اللعبة"),
  language: phrase("Language", "اللغة"),
  sound: phrase("Sound", "الصوت"),
  fourColours: phrase("Four-colour deck", "أوراق بأربعة ألوان"),
  showTalk: phrase("Show table talk", "إظهار رسائل الطاولة"),
  declineRequests: phrase("Decline all card requests", "رفض كل طلبات الأوراق"),
  name: phrase("Your name at the table", "اسمك على الطاولة"),
  renamed: phrase("Name saved.", "حُفظ الاسم."),
  account: phrase("Account", "الحساب"),
  guestNote: phrase(
    "You play as a guest, in this browser only. Create an account to keep your coins and rating, and to play on other devices.",
    "تلعب كضيف على هذا المتصفح فقط. أنشئ حسابًا لتحفظ الكوينز والتصنيف وتلعب من أي جهاز.",
  ),
  signedInAs: phrase("Signed in as {name}.", "مسجّل الدخول باسم {name}."),
  username: phrase("Username", "اسم المستخدم"),
  password: phrase("Password", "كلمة المرور"),
  currentPassword: phrase("Current password", "كلمة المرور الحالية"),
  newPassword: phrase("New password (8 characters or more)", "كلمة مرور جديدة (8 خانات أو أكثر)"),
  register: phrase("Create account", "إنشاء حساب"),
  registered: phrase("Your account is ready.", "حسابك جاهز."),
  signIn: phrase("Sign in", "تسجيل الدخول"),
  signInWarning: phrase(
    "You are playing as the guest {name}. If you sign in to another account, this guest's coins, rating and matches are lost for good.",
    "أنت تلعب الآن ضيفًا باسم {name}. إن دخلت إلى حساب آخر ضاعت كوينز هذا الضيف وتصنيفه ومبارياته نهائيًا.",
  ),
  guestCoins: phrase("Coins: {n}.", "رصيده: {n}."),
  keepGuest: phrase("Keep them in a new account", "احفظها في حساب جديد"),
  show: phrase("Show", "إظهار"),
  hide: phrase("Hide", "إخفاء"),
  goOn: phrase("Continue", "متابعة"),
  noAccount: phrase("New here?", "ليس لديك حساب؟"),
  haveAccount: phrase("Already have an account?", "لديك حساب؟"),
  whyRegister: phrase(
    "An account keeps your coins and rating, and lets you play on any device.",
    "الحساب يحفظ الكوينز والتصنيف، ويتيح لك اللعب من أي جهاز.",
  ),
  keepsEverything: phrase(
    "You keep your name, coins, rating and matches. Other players never see your username.",
    "يبقى لك اسمك والكوينز والتصنيف ومبارياتك. ولا يرى اللاعبون اسم المستخدم.",
  ),
  addPassword: phrase("Add a password", "إضافة كلمة مرور"),
  waysIn: phrase("Signing in and recovery", "الدخول واستعادة الحساب"),
  changePassword: phrase("Change password", "تغيير كلمة المرور"),
  passwordChanged: phrase(
    "Password changed. Other devices are signed out.",
    "تغيّرت كلمة المرور، وسُجّل الخروج من الأجهزة الأخرى.",
  ),
  signOut: phrase("Sign out", "تسجيل الخروج"),
  signOutEverywhere: phrase("Sign out everywhere", "الخروج من كل الأجهزة"),
  signOutWarning: phrase(
    "Every device, this one too, will have to sign in again.",
    "ستحتاج إلى تسجيل الدخول من جديد على كل الأجهزة، ومنها هذا الجهاز.",
  ),
  remove: phrase("Delete account", "حذف الحساب"),
  removeWarning: phrase(
    "Your name, coins and rating are erased for good. This cannot be undone.",
    "سيُمحى اسمك والكوينز والتصنيف نهائيًا، ولا يمكن التراجع عن ذلك.",
  ),
  understood: phrase("Yes, erase everything", "نعم، امحُ كل شيء"),
  removed: phrase("Your account is deleted.", "حُذف حسابك."),
};

export const recover = {
  email: phrase("E-mail address", "البريد الإلكتروني"),
  addEmail: phrase("Add an e-mail address", "إضافة بريد إلكتروني"),
  changeEmail: phrase("Change e-mail address", "تغيير البريد الإلكتروني"),
  removeEmail: phrase("Remove e-mail address", "إزالة البريد الإلكتروني"),
  whyEmail: phrase(
    "We mail you a link to confirm the address. It lets you reset a forgotten password, and other players never see it.",
    "نرسل إليك رابطًا لتأكيد العنوان. به تستعيد حسابك إن نسيت كلمة المرور، ولا يراه اللاعبون.",
  ),
  removeEmailWarning: phrase(
    "You will no longer be able to reset your password by mail.",
    "لن تستطيع بعدها استعادة حسابك بالبريد.",
  ),
  inUse: phrase("Confirmed: {email}", "مؤكَّد: {email}"),
  pending: phrase(
    "Open the link that we sent to {email} within a day.",
    "افتح خلال يوم الرابط الذي أرسلناه إلى {email}.",
  ),
  verified: phrase(
    "{email} is confirmed. You can now use it to reset your password.",
    "تأكّد العنوان {email}، ويمكنك الآن استعادة حسابك به.",
  ),
  unprotected: phrase(
    "If you forget your password, this account is lost. Set up a way to recover it first.",
    "إن نسيت كلمة المرور ضاع هذا الحساب. أضف وسيلة لاستعادته من الآن.",
  ),
  forgot: phrase("Forgot your password?", "نسيت كلمة المرور؟"),
  byMail: phrase("By e-mail", "بالبريد"),
  sendLink: phrase("Mail me a link", "أرسل إليّ الرابط"),
  maybeSent: phrase(
    "If an account has confirmed {email}, a link is on its way there. It works for 30 minutes. Look in your spam folder too.",
    "إن كان {email} عنوانًا مؤكَّدًا لأحد الحسابات فالرابط في طريقه إليه، وهو صالح 30 دقيقة. تفقّد البريد غير المرغوب فيه أيضًا.",
  ),
  askAgain: phrase("Ask for another link", "اطلب رابطًا آخر"),
  byCode: phrase("With a recovery code", "برمز استعادة"),
  byCodeNote: phrase(
    "Any unused code of those that you saved will do.",
    "يكفي أي رمز لم تستعمله من الرموز التي حفظتها.",
  ),
  useCode: phrase("Use a recovery code", "استعمال رمز استعادة"),
  code: phrase("Recovery code", "رمز الاستعادة"),
  neither: phrase(
    "If you linked another account, such as Google or Apple, you can still sign in with it.",
    "إن كنت ربطت حسابًا آخر، مثل Google أو Apple، فما زال بإمكانك الدخول به.",
  ),
  choosePassword: phrase("Choose a new password", "اختر كلمة مرور جديدة"),
  forUsername: phrase("Your username is {name}.", "اسم المستخدم: {name}"),
  setPassword: phrase("Save and sign in", "حفظ ودخول"),
  signsOthersOut: phrase("Every other device will be signed out.", "سيُسجَّل الخروج من كل الأجهزة الأخرى."),
  passwordSet: phrase("Password saved. Your username is {name}.", "حُفظت كلمة المرور. اسم المستخدم: {name}"),
};

export const codes = {
  title: phrase("Recovery codes", "رموز الاستعادة"),
  none: phrase("You have none", "ليس لديك رموز"),
  left: phrase("Unused: {n}", "المتبقي منها: {n}"),
  make: phrase("Make new codes", "إنشاء رموز جديدة"),
  why: phrase(
    "If you forget your password, a recovery code lets you choose a new one.",
    "إن نسيت كلمة المرور أتاح لك رمز الاستعادة أن تختار غيرها.",
  ),
  replaces: phrase("Your earlier codes will stop working.", "ستبطل رموزك السابقة."),
  keepThem: phrase(
    "Save these now: they are not shown again. Each works once, and anyone who has one can take your account.",
    "احفظها الآن، فلن تظهر مرة أخرى. كل رمز يصلح مرة واحدة، ومن يحصل عليه يستطيع أخذ حسابك.",
  ),
  copy: phrase("Copy", "نسخ"),
  copied: phrase("Copied.", "نُسخت الرموز."),
  selected: phrase("They are selected: copy them from your browser's menu.", "حدّدنا الرموز: انسخها من قائمة المتصفح."),
  download: phrase("Download", "تنزيل"),
  saved: phrase("I have saved them", "حفظتها"),
  fileHeading: phrase("TAHEET recovery codes for {name}", "رموز استعادة حساب {name} في TAHEET"),
};

export const linking = {
  or: phrase("or", "أو"),
  continueWith: phrase("Continue with {provider}", "المتابعة بحساب {provider}"),
  link: phrase("Link {provider}", "ربط حساب {provider}"),
  unlink: phrase("Unlink {provider}", "فكّ الربط مع {provider}"),
  why: phrase("You will then be able to sign in with {provider}.", "بعدها يمكنك الدخول بحسابك في {provider}."),
  unlinkWarning: phrase(
    "You will no longer be able to sign in with {provider}.",
    "لن تستطيع بعدها الدخول بحسابك في {provider}.",
  ),
  linkedTo: phrase("Linked: {label}", "المربوط: {label}"),
  linked: phrase("Linked. You keep your coins, rating and matches.", "تمّ الربط، وبقيت لك الكوينز والتصنيف ومبارياتك."),
  created: phrase(
    "No player had linked that account, so you start as a new one: {name}.",
    "لم يكن هذا الحساب مربوطًا بأي لاعب، فأنشأنا لك لاعبًا جديدًا: {name}.",
  ),
  hasPlayer: phrase("That account already has a player in TAHEET.", "لهذا الحساب لاعب في TAHEET من قبل."),
  switchPlayer: phrase("Sign in as that player", "الدخول بذلك اللاعب"),
};

export const deviceWords = {
  title: phrase("My devices", "أجهزتي"),
  current: phrase("This device", "هذا الجهاز"),
  unknown: phrase("Unnamed device", "جهاز بلا اسم"),
  since: phrase("Signed in on {day}", "الدخول: {day}"),
  lastUsed: phrase("Last used on {day}", "آخر استعمال: {day}"),
  ends: phrase("{name} will have to sign in again.", "سيلزم تسجيل الدخول من جديد على {name}."),
  endsThis: phrase("This is the device that you are using now.", "هذا هو الجهاز الذي تستعمله الآن."),
  signInFirst: phrase("Sign in to see your devices.", "سجّل الدخول لترى أجهزتك."),
};
