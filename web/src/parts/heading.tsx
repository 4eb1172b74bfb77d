import { signal } from "@preact/signals";
import { ArrowLeft } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { chosenLanguage, language } from "../language/language";
import { common } from "../words/common";

/** What a hidden tab's title says in place of its screen's name. */
export const callOut = signal<(() => string) | undefined>(undefined);

export function LanguageButton() {
  const other = language.value === "ar" ? "en" : "ar";
  const choose = () => {
    chosenLanguage.value = other;
  };
  return (
    <button type="button" class="pill" lang={other} onClick={choose}>
      {other === "ar" ? "عربي" : "English"}
    </button>
  );
}

/** Leads to the screen before, as it was left, or to `to` if there was none. */
export function BackLink({ to }: { to: string }) {
  return (
    <a class="icon" href={to} data-back aria-label={common.back()}>
      <ArrowLeft class="with-text" />
    </a>
  );
}

/** A screen's heading. It names the tab, and takes the focus so that a screen reader says where the player is. */
export function Title({ text }: { text: string }) {
  const ref = useRef<HTMLHeadingElement>(null);
  useEffect(() => ref.current?.focus({ preventScroll: true }), []);
  const title = callOut.value?.() ?? text;
  useEffect(() => {
    document.title = title === "TAHEET" ? title : `${title} · TAHEET`;
  }, [title]);
  return (
    <h1 ref={ref} tabIndex={-1}>
      <bdi>{text}</bdi>
    </h1>
  );
}
