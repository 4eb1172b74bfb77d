"""What each mail says, in Arabic and English."""

import html
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from enum import StrEnum


class Kind(StrEnum):
    VERIFY = "verify"
    RESET = "reset"
    PASSWORD_CHANGED = "password_changed"
    EMAIL_REMOVED = "email_removed"


# The subject, then the paragraphs. The times are those of `links.LIFETIMES_MS`.
_TEXTS = {
    (Kind.VERIFY, "en"): (
        "Confirm your address for TAHEET",
        "Open this link within a day to add this address to the TAHEET account {username}:",
        "{link}",
        "If that is not your account, do not open the link. Nothing will change.",
    ),
    (Kind.VERIFY, "ar"): (
        "أكّد بريدك الإلكتروني في TAHEET",
        "افتح هذا الرابط خلال يوم لإضافة بريدك إلى الحساب {username} في TAHEET:",
        "{link}",
        "إن لم يكن هذا حسابك فلا تفتح الرابط، ولن يتغيّر شيء.",
    ),
    (Kind.RESET, "en"): (
        "Choose a new password for TAHEET",
        "Your username is {username}",
        "Open this link within 30 minutes to choose a new password. It works once:",
        "{link}",
        "If you did not ask for this, ignore it. Your password has not changed.",
    ),
    (Kind.RESET, "ar"): (
        "اختر كلمة مرور جديدة في TAHEET",
        "اسم المستخدم الخاص بك هو {username}",
        "افتح هذا الرابط خلال 30 دقيقة لاختيار كلمة مرور جديدة. يعمل الرابط مرة واحدة:",
        "{link}",
        "إن لم تطلب ذلك فتجاهل هذه الرسالة، فكلمة مرورك لم تتغيّر.",
    ),
    (Kind.PASSWORD_CHANGED, "en"): (
        "Your TAHEET password was changed",
        "The password of the account {username} was changed, and its other devices were signed out.",
        "If that was not you, reset the password from the sign-in page now, then make new recovery codes:",
        "{link}",
    ),
    (Kind.PASSWORD_CHANGED, "ar"): (
        "تغيّرت كلمة مرورك في TAHEET",
        "تغيّرت كلمة مرور الحساب {username}، وسُجّل الخروج من أجهزته الأخرى.",
        "إن لم تفعل ذلك بنفسك فأعد تعيين كلمة المرور الآن من صفحة تسجيل الدخول، ثم أنشئ رموز استرداد جديدة:",
        "{link}",
    ),
    (Kind.EMAIL_REMOVED, "en"): (
        "This address was removed from your TAHEET account",
        "This address can no longer reset the password of the account {username}.",
        "If that was not you, someone knows your password. Change it now, or use a recovery code:",
        "{link}",
    ),
    (Kind.EMAIL_REMOVED, "ar"): (
        "أُزيل هذا البريد من حسابك في TAHEET",
        "لم يعد بالإمكان استخدام هذا البريد لإعادة تعيين كلمة مرور الحساب {username}.",
        "إن لم تفعل ذلك بنفسك فهناك من يعرف كلمة مرورك. غيّرها الآن أو استخدم رمز استرداد:",
        "{link}",
    ),
}


def language_of(tag: str) -> str:
    return "ar" if tag.strip().lower().replace("_", "-").partition("-")[0] == "ar" else "en"


def letter(kind: Kind, language: str, *, username: str, link: str) -> EmailMessage:
    """As plain text, and as HTML, which alone can say that it reads from the right."""
    subject, *paragraphs = _TEXTS[kind, language]
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["Subject"] = subject
    message.set_content("\n\n".join(paragraphs).format(username=username, link=link))
    marked_up = "".join(f"<p>{paragraph}</p>\n" for paragraph in paragraphs).format(
        username=f"<b><bdi>{html.escape(username)}</bdi></b>",
        link=f'<a dir="ltr" href="{html.escape(link)}">{html.escape(link)}</a>',
    )
    direction = "rtl" if language == "ar" else "ltr"
    message.add_alternative(f'<div lang="{language}" dir="{direction}">\n{marked_up}</div>', subtype="html")
    message["Content-Language"] = language
    return message


def address(message: EmailMessage, sender: Address, recipient: str, message_id: str, now_ms: int) -> None:
    message["From"] = sender
    message["To"] = Address(addr_spec=recipient)
    message["Date"] = formatdate(now_ms / 1000, usegmt=True)
    message["Message-ID"] = f"<{message_id}@{sender.domain}>"
    message["Auto-Submitted"] = "auto-generated"
