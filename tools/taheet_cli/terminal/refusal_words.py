"""The refusals that a player can meet in the terminal, in English and Arabic."""

_AWAY = (
    "The server cannot be reached just now. Try again shortly.",
    "تعذّر الوصول إلى الخادم. حاول بعد قليل.",
)

REFUSALS: dict[str, tuple[str, str]] = {
    "UNREACHABLE": _AWAY,
    "UNAVAILABLE": _AWAY,
    "OVERLOADED": ("The server is full. Try again shortly.", "الخادم ممتلئ. حاول بعد قليل."),
    "RATE_LIMITED": ("Too fast. Wait a moment.", "على مهلك. انتظر لحظة."),
    "TOO_MANY_STREAMS": ("You have the game open in too many places.", "اللعبة مفتوحة عندك في أماكن كثيرة."),
    "CLIENT_TOO_OLD": ("This version is too old. Update it.", "هذه النسخة قديمة. حدّثها."),
    "NAME_EMPTY": ("A name needs something visible in it.", "لا بد أن يحوي الاسم حرفًا ظاهرًا."),
    "NAME_TOO_LONG": ("That name is too long.", "هذا الاسم أطول من المسموح."),
    "NAME_FORBIDDEN_CHARACTER": (
        "A name cannot hold control or invisible characters.",
        "لا تُقبل في الاسم رموز خفية أو رموز تحكّم.",
    ),
    "NAME_NOT_ALLOWED": ("That name is not allowed. Choose another.", "هذا الاسم غير مسموح به. اختر غيره."),
    "NAME_RESERVED": (
        "That name would pass for staff or a bot. Choose another.",
        "هذا الاسم يوحي بأنك من الإدارة أو بأنك بوت. اختر غيره.",
    ),
    "TOO_MANY_REPORTS": ("You have sent many reports. Try again later.", "أرسلت بلاغات كثيرة. حاول لاحقًا."),
    "NOTHING_TO_REPORT": ("What you are reporting is no longer there.", "ما تبلّغ عنه لم يعد موجودًا."),
    "TOO_MANY_BLOCKS": (
        "Your list of blocked and muted players is full.",
        "امتلأت قائمة المحظورين والمكتومين.",
    ),
    "NOT_YOURSELF": ("That is your own account.", "هذا حسابك أنت."),
    "PLAYER_CODE_INVALID": (
        "A player code is ten letters and digits.",
        "رمز اللاعب عشر خانات من حروف وأرقام.",
    ),
    "TOO_MANY_EXPORTS": (
        "You have asked for your data too often. Try again later.",
        "طلبت بياناتك مرات كثيرة. حاول لاحقًا.",
    ),
    "USERNAME_INVALID": (
        "A username is 3 to 32 letters, digits, dots, hyphens or underscores.",
        "اسم المستخدم من 3 إلى 32 حرفًا أو رقمًا أو نقطة أو شرطة.",
    ),
    "USERNAME_TAKEN": ("That username is taken.", "اسم المستخدم هذا مأخوذ."),
    "USERNAME_AMBIGUOUS": (
        "Several accounts have spellings of that username. Type it as you registered it.",
        "لأكثر من حساب اسمٌ يشبه هذا. اكتبه كما سجّلته تمامًا.",
    ),
    "PASSWORD_TOO_SHORT": ("A password has 8 characters at least.", "كلمة المرور 8 أحرف على الأقل."),
    "PASSWORD_TOO_LONG": ("That password is too long.", "كلمة المرور أطول من المسموح."),
    "WRONG_CREDENTIALS": ("The username or the password is wrong.", "اسم المستخدم أو كلمة المرور غير صحيحة."),
    "TOO_MANY_ATTEMPTS": ("Too many wrong passwords. Try again later.", "محاولات خاطئة كثيرة. حاول لاحقًا."),
    "BONUS_ALREADY_CLAIMED": ("You have taken today's bonus.", "أخذت مكافأة اليوم."),
    "ALREADY_IN_ROOM": (
        "You have a seat in a match that is still running.",
        "لك مقعد في مباراة لم تنتهِ بعد.",
    ),
    "ALREADY_IN_LOUNGE": ("You are waiting in a Lounge.", "أنت تنتظر في Lounge."),
    "ALREADY_QUEUED": ("You are waiting in a queue.", "أنت تنتظر في طابور."),
    "TICKET_CANCELLED": ("You left the queue.", "غادرت الطابور."),
    "TICKET_EXPIRED": (
        "You were away too long, and lost your place in the queue.",
        "طال غيابك ففقدت مكانك في الطابور.",
    ),
    "CANNOT_COVER_STAKE": (
        "You have too few coins for this stake. See the daily bonus in your wallet.",
        "كوينزك لا تكفي لهذا الرهان. تفقّد المكافأة اليومية في محفظتك.",
    ),
    "DAILY_WINNINGS_REACHED": (
        "You have won today's limit from Lounges, bots and new accounts.",
        "بلغت حدّ أرباح اليوم من غرف Lounge والبوتات والحسابات الجديدة.",
    ),
    "ACCOUNT_REQUIRED": (
        "A Lounge with a stake needs a username and password: see Account.",
        "غرف الرهان تحتاج إلى اسم مستخدم وكلمة مرور: أضفهما من «الحساب».",
    ),
    "LOUNGE_NOT_FOUND": ("No Lounge has that code.", "لا توجد غرفة بهذا الرمز."),
    "LOUNGE_FULL": ("Every seat is taken.", "كل المقاعد مشغولة."),
    "LOUNGE_NOT_OPEN": ("That Lounge has started or closed.", "هذه الغرفة بدأت أو أُغلقت."),
    "NOT_IN_LOUNGE": ("You are no longer in that Lounge.", "لم تعد في هذه الغرفة."),
    "HOST_ONLY": ("Only the host can do that.", "هذا للمضيف وحده."),
    "REMOVED_BY_HOST": ("The host removed you from the Lounge.", "أخرجك المضيف من الغرفة."),
    "NO_BOTS_WITH_STAKE": (
        "A Lounge cannot have both bots and a stake.",
        "لا تجتمع البوتات والرهان في غرفة واحدة.",
    ),
    "SEATS_TAKEN": ("More than that are seated already.", "الجالسون أكثر من هذا العدد."),
    "TOO_FEW_MEMBERS": (
        "A match needs two at least: share the code, or add a bot.",
        "تحتاج المباراة إلى اثنين على الأقل: شارك الرمز أو أضف بوتًا.",
    ),
    "STAKE_NOT_ACCEPTED": ("Not everyone has accepted the stake.", "لم يوافق الجميع على الرهان."),
    "STAKE_CHANGED": ("The host has changed the stake.", "غيّر المضيف الرهان."),
    "MEMBER_CANNOT_PLAY": ("Someone's stake could not be held.", "تعذّر حجز رهان أحد اللاعبين."),
    "REMATCH_UNANSWERED": (
        "Some of the last match's players have yet to answer. Wait a little.",
        "لم يردّ بعض لاعبي المباراة السابقة بعد. انتظر قليلًا.",
    ),
    "NO_REMATCH": ("There is no rematch to join.", "لا توجد مباراة أخرى تنضم إليها."),
    "MAINTENANCE": (
        "No match can start during maintenance. Try again later.",
        "لا تبدأ مباريات جديدة أثناء الصيانة. حاول لاحقًا.",
    ),
    "TITLE_NOT_ALLOWED": ("This title is not allowed. Choose another.", "هذا الاسم غير مسموح به. اختر غيره."),
    "TITLE_WHILE_MUTED": (
        "You cannot give a Lounge a title while you are muted. Leave it empty.",
        "لا يمكنك تسمية الغرفة ما دمت مكتومًا. اترك الاسم فارغًا.",
    ),
    "ROOM_NOT_FOUND": ("There is no such room.", "هذه الغرفة غير موجودة."),
    "NOT_SEATED": ("You have no seat at this table.", "ليس لك مقعد على هذه الطاولة."),
    "MATCH_OVER": ("The match is over.", "انتهت المباراة."),
    "STAGE_OVER": ("No stage is being played.", "لا توجد مرحلة جارية."),
    "REQUEST_PENDING": ("A card request is waiting for its answer.", "هناك طلب أوراق ينتظر الرد."),
    "NOT_YOUR_TURN": ("It is not your turn.", "ليس دورك."),
    "TURN_PASSED": ("Too late: that turn is over.", "فات الأوان: انتهى ذلك الدور."),
    "CARD_NOT_HELD": ("You do not hold that card.", "هذه الورقة ليست معك."),
    "MUST_OPEN_WITH_ACE_OF_SPADES": ("A stage opens with the ace of spades.", "تبدأ المرحلة بآس البستوني."),
    "MUST_FOLLOW_SUIT": (
        "You hold the led suit, so you must follow it.",
        "عندك من النوع المفتوح، فعليك أن تتبعه.",
    ),
    "NOT_LOUNGE": ("Card requests exist only in Lounges.", "طلب الأوراق في Lounge فقط."),
    "NOT_ACTIVE": ("You hold no cards.", "ليس معك أوراق."),
    "TOO_FEW_ACTIVE": (
        "Card requests need three players with cards.",
        "طلب الأوراق يحتاج إلى ثلاثة لاعبين معهم أوراق.",
    ),
    "NOT_A_NEIGHBOUR": ("That seat is no longer your neighbour.", "لم يعد ذلك المقعد جارك."),
    "NO_REQUEST": ("No card request is waiting for you.", "لا يوجد طلب أوراق ينتظر ردّك."),
    "DECLINED_TWICE": (
        "You were declined twice, and cannot ask again in this stage.",
        "رُفض طلبك مرتين، فلا طلب آخر لك في هذه المرحلة.",
    ),
    "NOT_PRACTICE": ("The coach gives hints only in Practice.", "تلميحات المدرّب في Practice فقط."),
    "TOO_MANY_SPECTATORS": (
        "This table has all the spectators that it can take.",
        "اكتمل عدد المشاهدين على هذه الطاولة.",
    ),
    "COACH_BUSY": ("The coach is busy. Try again shortly.", "المدرّب مشغول. حاول بعد قليل."),
    "MATCH_REMOVED": ("This match is too old, and is no longer kept.", "هذه المباراة قديمة ولم تعد محفوظة."),
    "SILENCED": ("Staff have muted you, so nobody gets your talk.", "كتمتك الإدارة، فلا يصل كلامك إلى أحد."),
    "FLAG_NOT_FOUND": ("There is no such flag.", "لا يوجد هذا التنبيه."),
    "OWN_FRIEND_CODE": ("That is your own code.", "هذا رمزك أنت."),
    "BLOCKED_BY_YOU": (
        "You have blocked this player. Unblock them first.",
        "حظرت هذا اللاعب. ألغِ الحظر أولًا.",
    ),
    "TOO_MANY_FRIENDS": ("Your list of friends is full.", "امتلأت قائمة أصدقائك."),
    "THEIR_LIST_FULL": ("This player's list is full.", "امتلأت قائمة هذا اللاعب."),
    "TOO_MANY_OPEN_REQUESTS": (
        "Too many of your requests are unanswered. Withdraw some.",
        "لديك طلبات كثيرة بلا رد. اسحب بعضها.",
    ),
    "TOO_MANY_REQUESTS_TODAY": (
        "You have sent all of today's friend requests.",
        "استنفدت طلبات الصداقة لهذا اليوم.",
    ),
    "NO_FRIEND_REQUEST": ("This request was withdrawn or has run out.", "سُحب هذا الطلب أو انتهت مدته."),
    "NOT_FRIENDS": ("This player is not your friend.", "هذا اللاعب ليس من أصدقائك."),
    "NO_SEAT_TO_OFFER": (
        "You are not in an open Lounge with a free seat.",
        "لست في غرفة مفتوحة فيها مقعد شاغر.",
    ),
    "CANNOT_WATCH": (
        "Your friend is not in a match that you may watch.",
        "صديقك ليس في مباراة يمكنك مشاهدتها.",
    ),
    "PUSH_OFF": ("Notifications to devices are turned off here.", "الإشعارات إلى الأجهزة متوقفة هنا."),
    "PUSH_SERVICE_NOT_ALLOWED": (
        "This device's notification service is not allowed here.",
        "خدمة الإشعارات في هذا الجهاز غير مسموح بها هنا.",
    ),
}
