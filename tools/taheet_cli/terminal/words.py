"""Every sentence of the terminal client, in English and Arabic.

Counts follow a label ("Cards: 3"), so that neither language needs plural forms, and Arabic says what happened
without a verb that would assume a player's gender.
"""

WORDS: dict[str, tuple[str, str]] = {
    # Questions
    "default_yes": ("{question} [Y/n]", "{question} (نعم أو لا؛ Enter تعني نعم)"),
    "default_no": ("{question} [y/N]", "{question} (نعم أو لا؛ Enter تعني لا)"),
    "number": ("{what}, {low} to {high} [{default}]", "{what}، من {low} إلى {high} [{default}]"),
    "pick": ("{what}: {options} [{default}]", "{what}: {options} [{default}]"),
    "choose": ("Choose", "اختر"),
    "which_or_back": ("Choose, or Enter to go back", "اختر، أو اضغط Enter للرجوع"),
    "not_a_choice": (
        '"{word}" is not on the menu. Type 1 to {high}, or q.',
        "«{word}» ليس في القائمة. اكتب رقمًا من 1 إلى {high}.",
    ),
    "refused": ("That did not work ({cause}).", "تعذّر ذلك ({cause})."),
    "done": ("Done.", "تم."),
    # Home
    "welcome": (
        "Welcome to TAHEET. Don't be the last one holding cards.",
        "أهلًا بك في TAHEET. لا تكن آخر من تبقى معه أوراق.",
    ),
    "welcome_back": ("Welcome back, {name}.", "أهلًا بعودتك يا {name}."),
    "forgotten": (
        "This server no longer knows your last sign-in, so you start as a new guest.",
        "لم يعد هذا الخادم يعرف دخولك السابق، وستبدأ ضيفًا جديدًا.",
    ),
    "cannot_remember": (
        "You will not be remembered: cannot write {path} ({cause}).",
        "لن يُحفظ دخولك: تعذّرت الكتابة في {path} ({cause}).",
    ),
    "your_name": ("Your name (Enter for a guest's name)", "اسمك (أو Enter لاسم ضيف)"),
    "goodbye": (
        "Goodbye. Run `taheet play` again to go on where you left off.",
        "إلى اللقاء. شغّل taheet play من جديد لتكمل من حيث توقفت.",
    ),
    "leading_back": ("Taking you back to where you were.", "نعيدك إلى حيث كنت."),
    "go_back": ("Go back there?", "هل تعود إلى هناك؟"),
    "header_coins": (" · Coins: {coins}", " · الكوينز: {coins}"),
    "header_rating": (" · Rating: {rating}", " · التصنيف: {rating}"),
    "header_bonus": (" · Bonus ready", " · مكافأتك جاهزة"),
    "provisional": (" (provisional)", " (مبدئي)"),
    "menu_practice": ("Practice: you, three bots and a coach", "Practice: أنت وثلاثة بوتات ومدرّب"),
    "menu_ranked": ("Ranked: for coins and rating", "مباراة مصنّفة: على الكوينز والتصنيف"),
    "menu_lounges": (
        "Lounges: with friends, and card requests",
        "غرف Lounge: مع الأصدقاء، وفيها طلب الأوراق",
    ),
    "menu_custom": (
        "Custom Practice: seats, stages, bots, speed",
        "Practice على ذوقك: المقاعد والمراحل والبوتات والسرعة",
    ),
    "menu_wallet": ("Wallet and daily bonus", "المحفظة والمكافأة اليومية"),
    "menu_leaderboard": ("Leaderboard and statistics", "المتصدّرون والإحصاءات"),
    "menu_history": ("Past matches and reviews", "المباريات السابقة ومراجعتها"),
    "menu_account": ("Account", "الحساب"),
    "menu_rules": ("How to play", "طريقة اللعب"),
    "menu_language": ("Arabic (العربية)", "English"),
    "menu_quit": ("Quit", "خروج"),
    "rules": ("How to play", "طريقة اللعب"),
    "rules_text": (
        "Get rid of your cards: the last player holding any loses the stage.\n"
        "The ace of spades opens. Follow the led suit if you can; aces are high.\n"
        "If everyone follows, the trick Burns, and the highest card leads next.\n"
        "If you cannot follow, play any card. That is a TAHEET: it ends the trick,\n"
        "and whoever played the highest card of the led suit picks it all up.\n"
        "In a Lounge you may ask a neighbour for their whole hand. If they agree,\n"
        "they go out as a winner.",
        "تخلّص من أوراقك: آخر من تبقى معه أوراق يخسر المرحلة.\n"
        "يبدأ اللعب بآس البستوني. اتبع النوع المفتوح إن كان عندك، والآس أعلى ورقة.\n"
        "إذا تبع الجميع فهي Burn: تخرج اللمّة من اللعب، ويقود صاحب أعلى ورقة.\n"
        "إن لم يكن عندك النوع فالعب أي ورقة. هذا هو TAHEET: تنتهي اللمّة فورًا،\n"
        "ويأخذها كلها صاحب أعلى ورقة من النوع المفتوح.\n"
        "في Lounge لك أن تطلب من جارك أوراقه كلها، فإن وافق خرج فائزًا.",
    ),
    # Rooms and their settings
    "practice": ("Practice", "Practice"),
    "lounge": ("Lounge", "Lounge"),
    "ranked": ("Ranked", "مباراة مصنّفة"),
    "seats": ("Seats", "المقاعد"),
    "stages": ("Stages", "المراحل"),
    "stake": ("Stake for each stage [0]", "الرهان في كل مرحلة [0]"),
    "bots": ("Bots", "البوتات"),
    "speed": ("Speed", "السرعة"),
    "easy": ("easy", "سهل"),
    "medium": ("medium", "متوسط"),
    "hard": ("hard", "صعب"),
    "relaxed": ("relaxed", "هادئة"),
    "normal": ("normal", "عادية"),
    "fast": ("fast", "سريعة"),
    "instant": ("instant", "فورية"),
    "terms": (
        "Seats {seats} · Stages {stages} · Stake {stake} · {speed}",
        "المقاعد {seats} · المراحل {stages} · الرهان {stake} · {speed}",
    ),
    # The queue
    "queue_waiting": (" · {count} waiting", " · المنتظرون {count}"),
    "queue_bots": (" · bots fill in", " · تكملها البوتات"),
    "which_queue": ("Queue, or b to go back [1]", "رقم الطابور، أو 0 للرجوع [1]"),
    "searching": (
        "Finding players: {seconds} s · {count} in the queue",
        "نبحث عن لاعبين: {seconds} ث · في الطابور {count}",
    ),
    "bots_in": (" · bots in {seconds} s", " · البوتات بعد {seconds} ث"),
    "enter_cancels": (" · Enter cancels", " · Enter للإلغاء"),
    # Lounges
    "lounges": ("Lounges", "غرف Lounge"),
    "new_lounge": ("Open a new Lounge", "افتح Lounge جديدة"),
    "lounge_open": ("{terms} · {count} seated · {name}", "{terms} · الحاضرون {count} · {name}"),
    "lounge_playing": ("{terms} · playing: watch · {name}", "{terms} · بدأت، للمشاهدة · {name}"),
    "which_lounge": (
        "Choose, type an invitation code, or Enter to go back",
        "اختر، أو اكتب رمز دعوة، أو اضغط Enter للرجوع",
    ),
    "lounge_name": ("The Lounge's name (Enter for your own)", "اسم الغرفة (أو Enter لاسمك)"),
    "make_public": ("List it publicly, and allow spectators?", "هل تظهر في القائمة العامة ويُسمح بمشاهدتها؟"),
    "lounge_title": ("{name} · invitation code {code}", "{name} · رمز الدعوة {code}"),
    "lounge_closed": ("The Lounge has closed.", "أُغلقت الغرفة."),
    "bot_of_level": ("Bot ({level})", "بوت ({level})"),
    "is_host": (" (host)", " (المضيف)"),
    "is_undecided": (" (has not accepted the stake)", " (بانتظار الموافقة على الرهان)"),
    "is_invited": ("     Seat kept for {name}", "     مقعد محجوز باسم {name}"),
    "prompt_host": ("Type start, bot, leave or ?", "اكتب: ابدأ، بوت، غادر، أو ؟"),
    "prompt_guest": ("Waiting for the host. Type leave to go", "بانتظار المضيف. اكتب «غادر» للخروج"),
    "prompt_stake": (
        "Stake {stake}, stages {stages}. Type yes to accept, or leave",
        "الرهان {stake}، المراحل {stages}. اكتب «نعم» للموافقة أو «غادر»",
    ),
    "lounge_help": (
        "The host can type: start · bot [easy|medium|hard] · remove NUMBER\n"
        "stake COINS · seats NUMBER · stages NUMBER. Anyone can type: leave",
        "للمضيف: ابدأ · بوت [سهل|متوسط|صعب] · أخرج (رقم)\n"
        "رهان (عدد) · مقاعد (عدد) · مراحل (عدد). وللجميع: غادر",
    ),
    "rematch": ("Rematch?", "مباراة أخرى؟"),
    # The table
    "match": ("{kind} · match {room}", "{kind} · المباراة {room}"),
    "practice_does_not_count": (
        "Practice does not count: no coins, rating or statistics.",
        "لا تُحتسب Practice: لا كوينز ولا تصنيف ولا إحصاءات.",
    ),
    "how_to_play": (
        "Play a card by its number or its name, such as QH. Type ? for more.",
        "العب الورقة برقمها أو باسمها، مثل QH. اكتب ؟ للمزيد.",
    ),
    "watching": ("You are watching. Type leave to stop.", "أنت تشاهد. اكتب «غادر» للخروج."),
    "table_help": (
        "2, QH, 10s    play a card by its number or its name\n"
        "hint          ask the coach (Practice)\n"
        "left, right   ask that neighbour for their whole hand (Lounge)\n"
        "yes, no       answer a card request\n"
        "requests      decline every card request, or stop doing so\n"
        "say, say 3    list the phrases, or say one\n"
        "mute 2        mute or unmute a seat\n"
        "table         show the table\n"
        "leave         give up the seat; outside Practice the result still counts\n"
        "quit          close the program and keep the seat",
        "رقم الورقة أو اسمها (مثل QH): العبها\n"
        "تلميح: اسأل المدرّب (في Practice)\n"
        "يسار، يمين: اطلب من ذلك الجار أوراقه كلها (في Lounge)\n"
        "نعم، لا: أجب عن طلب الأوراق\n"
        "طلبات: ارفض كل الطلبات، أو أوقف ذلك\n"
        "قل، قل 3: اعرض العبارات، أو قل إحداها\n"
        "كتم 2: اكتم مقعدًا أو ألغِ كتمه\n"
        "طاولة: اعرض الطاولة\n"
        "غادر: اترك مقعدك، وتُحتسب النتيجة في غير Practice\n"
        "خروج: أغلق البرنامج واحتفظ بمقعدك",
    ),
    "board_title": ("{kind} · stage {stage} of {stages}", "{kind} · المرحلة {stage} من {stages}"),
    "bot": ("Bot {seat}", "بوت {seat}"),
    "nameless": ("A former player", "لاعب سابق"),
    "holding": ("holds {count}", "أوراق {count}"),
    "out": ("out #{place}", "المركز {place}"),
    "is_you": (" (you)", " (أنت)"),
    "is_away": (" (away)", " (بلا اتصال)"),
    "is_stood_in": (" (bot playing)", " (البوت يلعب)"),
    "clock": (" · {seconds} s", " · {seconds} ث"),
    "led": ("Led suit: {suit} · highest so far: {card}", "النوع المفتوح: {suit} · الأعلى حتى الآن: {card}"),
    "hand": ("Your hand: {cards}", "أوراقك: {cards}"),
    "suit_S": ("spades", "البستوني"),
    "suit_H": ("hearts", "الكبّة"),
    "suit_D": ("diamonds", "الديناري"),
    "suit_C": ("clubs", "السباتي"),
    "prompt_card": ("Your turn: which card?", "دورك: أي ورقة تلعب؟"),
    "prompt_only": ("Your turn: Enter plays your only choice", "دورك: اضغط Enter لتلعب ورقتك الوحيدة"),
    "prompt_hint": (" (h for a hint)", " (أو «تلميح»)"),
    "prompt_request": (" (left or right asks for a hand)", " (أو «يسار» أو «يمين» لطلب الأوراق)"),
    "prompt_answer": (
        "{name} asks for your hand. Give it and go out a winner? (yes or no)",
        "طلب أوراق من {name}. هل تعطي أوراقك وتخرج فائزًا؟ (نعم أو لا)",
    ),
    "prompt_stood_in": (
        "A bot is playing for you. Press Enter to take your seat back",
        "البوت يلعب عنك. اضغط Enter لتستعيد مقعدك",
    ),
    "wait_for_turn": ("It is not your turn.", "ليس دورك."),
    "answer_first": ("Answer the card request first: yes or no.", "أجب عن طلب الأوراق أولًا: نعم أو لا."),
    "not_a_card": (
        '"{word}" is not one of your choices. Type ? for help.',
        "«{word}» ليس من خياراتك. اكتب ؟ للمساعدة.",
    ),
    "muted": ("Seat {seat} is muted.", "كُتم المقعد {seat}."),
    "unmuted": ("Seat {seat} is no longer muted.", "أُلغي كتم المقعد {seat}."),
    "declining": ("Card requests to you are declined at once.", "ستُرفض طلبات الأوراق الموجّهة إليك فورًا."),
    "not_declining": ("Card requests reach you again.", "ستصلك طلبات الأوراق من جديد."),
    "left_practice": ("You left the Practice match.", "غادرت Practice."),
    "left_match": (
        "A bot plays your seat on, and the result counts.",
        "يكمل البوت اللعب عنك، وتُحتسب النتيجة.",
    ),
    "stage_started": ("Stage {stage} of {stages}", "المرحلة {stage} من {stages}"),
    "played": ("  {name} plays {card}", "  {name}: {card}"),
    "played_by_clock": ("  {name} ran out of time: {card} is played", "  {name}: انتهى الوقت، فلُعبت {card}"),
    "taheet": ("{word} {name} picks up {cards}", "{word} اللمّة إلى يد {name}: {cards}"),
    "burn": (
        "{word}: {name} was highest. Gone: {cards}",
        "{word}: الأعلى ورقة {name}. خرج من اللعب: {cards}",
    ),
    "went_out": ("{name} is out, in place {place}.", "انتهت أوراق {name}: المركز {place}."),
    "requested": ("{asker} asks {giver} for their hand.", "طلب أوراق من {asker} إلى {giver}."),
    "gave": ("{giver} gives their hand to {asker}.", "انتقلت أوراق {giver} إلى {asker}."),
    "declined": ("{giver} declines {asker}'s request.", "رُفض طلب {asker}، وبقيت الأوراق مع {giver}."),
    "cut_short": (
        "The stage reached 1,000 plays, so the fewest cards decide.",
        "بلغت المرحلة ألف لعبة، فالترتيب بحسب الأقل أوراقًا.",
    ),
    "stage_lost": ("{name} loses stage {stage}.", "خسارة المرحلة {stage} من نصيب {name}."),
    "said": ("{name}: {phrase}", "{name}: {phrase}"),
    "reconnecting": (
        "The connection broke. Reconnecting; your seat is kept.",
        "انقطع الاتصال. نعيد الاتصال، ومقعدك محفوظ.",
    ),
    "reconnected": ("Connected again.", "عاد الاتصال."),
    "PHRASE_UNSPECIFIED": ("...", "..."),
    "PHRASE_HELLO": ("Hello", "مرحبًا"),
    "PHRASE_GOOD_LUCK": ("Good luck", "بالتوفيق"),
    "PHRASE_WELL_PLAYED": ("Well played", "لعبة حلوة"),
    "PHRASE_THANKS": ("Thanks", "شكرًا"),
    "PHRASE_SORRY": ("Sorry", "عذرًا"),
    "PHRASE_YOUR_TURN": ("Your turn", "دورك"),
    "PHRASE_OOPS": ("Oops", "أوه!"),
    "PHRASE_GOOD_GAME": ("Good game", "مباراة ممتعة"),
    "PHRASE_EMOJI_SMILE": ("🙂", "🙂"),
    "PHRASE_EMOJI_LAUGH": ("😂", "😂"),
    "PHRASE_EMOJI_CRY": ("😢", "😢"),
    "PHRASE_EMOJI_THINK": ("🤔", "🤔"),
    "PHRASE_EMOJI_CLAP": ("👏", "👏"),
    "PHRASE_EMOJI_FIRE": ("🔥", "🔥"),
    # The coach
    "hint": ("Coach: play {card}. {why}", "المدرّب: العب {card}. {why}"),
    "HINT_ONLY_CARD": ("It is the only card that you may play.", "هي الورقة الوحيدة المسموح بها."),
    "HINT_DUCK_VOID": (
        "{name} has no {suit}, so keep low.",
        "ليس عند {name} شيء من {suit}، فالعب ورقة صغيرة.",
    ),
    "HINT_STAY_UNDER": (
        "It stays under the highest card, so you cannot pick up this trick.",
        "هي دون أعلى ورقة، فلن تأخذ هذه اللمّة.",
    ),
    "HINT_LAST_TO_PLAY": (
        "You play last, so the trick burns whatever you play.",
        "أنت آخر من يلعب، فاللمّة Burn مهما لعبت.",
    ),
    "HINT_ALL_CAN_FOLLOW": (
        "Everyone after you holds {suit}, so the trick will burn.",
        "كل من بعدك عنده من {suit}، فاللمّة Burn.",
    ),
    "HINT_FORCE_HIGHER": (
        "{name} has to play higher in {suit}, so you cannot pick up.",
        "على {name} لعب ورقة أعلى من {suit}، فلن تأخذ اللمّة.",
    ),
    "HINT_AVOID_VOID": (
        "{name} has no {suit}, so lead another suit.",
        "ليس عند {name} شيء من {suit}، فافتح بنوع آخر.",
    ),
    "HINT_EMPTY_SUIT": (
        "It is your last of {suit}; without them you can TAHEET when they are led.",
        "هي آخر ما عندك من {suit}، وبعدها يمكنك TAHEET متى فُتح هذا النوع.",
    ),
    "HINT_SHED_HIGH": (
        "Nobody after you is known to lack {suit}: shed your highest.",
        "لا يُعرف أن أحدًا بعدك خالٍ من {suit}، فتخلّص من أعلى ورقة.",
    ),
    "HINT_PLAY_LOW": (
        "Someone after you holds higher {suit}, and your lowest is the easiest to beat.",
        "عند أحد ممن بعدك أعلى منها من {suit}، وأصغر ما عندك أسهل أن يُعلى عليه.",
    ),
    "HINT_LOW_BEFORE_VOID": (
        "{name} has no {suit}: play your lowest, and hope that someone plays higher first.",
        "ليس عند {name} شيء من {suit}: العب أصغر ما عندك، لعلّ أحدًا يعلوها قبل ذلك.",
    ),
    "HINT_GIVE_HIGH": (
        "{name} picks up: give them your highest of {suit}.",
        "اللمّة ذاهبة إلى {name}، فضع فيها أعلى ما عندك من {suit}.",
    ),
    "HINT_BEST_ODDS": (
        "No one fact decides it: this is the coach's pick.",
        "لا سبب واحد يحسم الأمر: هذا اختيار المدرّب.",
    ),
    "reviewing": ("The coach is going over the match.", "المدرّب يراجع المباراة."),
    "mistake": (
        "Stage {stage}: you played {played} ({risk}% to lose); {better} was better ({better_risk}%).",
        "المرحلة {stage}: لعبت {played} (احتمال الخسارة {risk}٪)، والأفضل {better} ({better_risk}٪).",
    ),
    "no_mistakes": ("No move stood out as a mistake.", "لم يجد المدرّب خطأ يستحق الذكر."),
    # Results
    "match_over": ("The match is over", "انتهت المباراة"),
    "voided": (
        "The match was voided. Stakes are refunded and nothing counts.",
        "أُلغيت المباراة. تُردّ الرهانات ولا يُحتسب شيء.",
    ),
    "closed": ("The Practice room has closed.", "أُغلقت غرفة Practice."),
    "place": ("Place", "المركز"),
    "player": ("Player", "اللاعب"),
    "stages_lost": ("Stages lost", "المراحل الخاسرة"),
    "coins": ("Coins", "الكوينز"),
    "rating": ("Rating", "التصنيف"),
    "coins_changed": ("Wallet: {before} → {after} ({change})", "المحفظة: من {before} إلى {after} ({change})"),
    "rating_changed": (
        "Rating: {before} → {after} ({change})",
        "التصنيف: من {before} إلى {after} ({change})",
    ),
    "coins_pending": ("Your coins are on their way to your wallet.", "الكوينز في طريقها إلى محفظتك."),
    "rating_pending": ("Your rating will follow shortly.", "سيُحدَّث تصنيفك بعد قليل."),
    # Wallet, leaderboard and history
    "wallet": ("Wallet", "المحفظة"),
    "balance": (
        "Available: {available} · Held as stakes: {held}",
        "المتاح: {available} · المحجوز للرهان: {held}",
    ),
    "when": ("When", "الوقت"),
    "change": ("Change", "التغيّر"),
    "available": ("Available", "المتاح"),
    "cause": ("Cause", "السبب"),
    "CAUSE_STARTING_COINS": ("Starting coins", "رصيد البداية"),
    "CAUSE_DAILY_BONUS": ("Daily bonus", "المكافأة اليومية"),
    "CAUSE_GRANT": ("Grant", "منحة"),
    "CAUSE_HOLD": ("Stake held", "حجز الرهان"),
    "CAUSE_SETTLEMENT": ("Match settled", "تسوية مباراة"),
    "CAUSE_REFUND": ("Stake refunded", "ردّ الرهان"),
    "CAUSE_CLOSURE": ("Account closed", "إغلاق الحساب"),
    "CAUSE_TAKEN_BACK": ("Taken back", "كوينز مستردّة"),
    "CAUSE_WITHHELD": ("Over today's limit", "فوق حدّ اليوم"),
    "CAUSE_ENTRY_FEE": ("Entry fee held", "حجز رسم الاشتراك"),
    "CAUSE_ENTRY_REFUND": ("Entry fee refunded", "ردّ رسم الاشتراك"),
    "CAUSE_TOURNAMENT_RESULT": ("Tournament settled", "تسوية بطولة"),
    "withheld": (
        "Won from new accounts past today's limit, and not paid: {coins}",
        "أرباح من حسابات جديدة تجاوزت حدّ اليوم فلم تُصرف: {coins}",
    ),
    "opponents_needed": (
        "Established opponents still to meet in Ranked for a place on the board: {count}",
        "الخصوم المتمرّسون الباقون لتدخل قائمة المتصدّرين: {count}",
    ),
    "taken_off_board": ("The staff have taken you off the board.", "أزالتك الإدارة من قائمة المتصدّرين."),
    "claim_bonus": ("Take today's bonus ({coins})?", "هل تأخذ مكافأة اليوم ({coins})؟"),
    "bonus_paid": ("Bonus: {coins} · Available: {available}", "المكافأة: {coins} · المتاح: {available}"),
    "next_bonus": ("Next daily bonus: {when}", "موعد المكافأة التالية: {when}"),
    "season": ("Leaderboard, season {number}", "المتصدّرون، الموسم {number}"),
    "empty_board": ("Nobody is on the board yet.", "لا أحد في القائمة بعد."),
    "statistics": (
        "Matches: {matches}, won {won} · Stages: {stages}, lost {lost}\n"
        "TAHEETs: given {given}, taken {taken}",
        "المباريات: {matches}، الفوز {won} · المراحل: {stages}، الخسارة {lost}\n"
        "مرات TAHEET: لك {given}، عليك {taken}",
    ),
    "past_matches": ("Past matches", "المباريات السابقة"),
    "no_matches": ("You have finished no match yet.", "لم تُكمل أي مباراة بعد."),
    "past_match": ("{when} · {kind} · {place} of {seats}", "{when} · {kind} · المركز {place} من {seats}"),
    "which_review": (
        "A match for the coach to review, or Enter to go back",
        "رقم مباراة ليراجعها المدرّب، أو Enter للرجوع",
    ),
    # Account
    "account": ("Account", "الحساب"),
    "guest_only": (
        "You are a guest, known only to this machine. Player id: {id}",
        "أنت ضيف لا يعرفه إلا هذا الجهاز. معرّف اللاعب: {id}",
    ),
    "registered_as": (
        "Username: {username} · Player id: {id}",
        "اسم المستخدم: {username} · معرّف اللاعب: {id}",
    ),
    "rename": ("Change your name", "غيّر اسمك"),
    "register": (
        "Add a username and password, to play elsewhere and in staked Lounges",
        "أضف اسم مستخدم وكلمة مرور، لتلعب من أي جهاز وفي غرف الرهان",
    ),
    "change_password": ("Change your password", "غيّر كلمة المرور"),
    "sign_in": ("Sign in to another account", "ادخل بحساب آخر"),
    "abandon_guest": (
        "This guest's coins and rating stay behind. Go on?",
        "لن تنتقل معك كوينز هذا الضيف ولا تصنيفه. هل تتابع؟",
    ),
    "new_name": ("New name", "الاسم الجديد"),
    "username": ("Username", "اسم المستخدم"),
    "password": ("Password", "كلمة المرور"),
    "new_password": ("New password", "كلمة المرور الجديدة"),
}
