import { Info, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { common } from "../words/common";

interface Props {
  text: string;
  icon?: typeof Info;
  /** Left out for a notice that stays for as long as it is true. */
  onRead?: () => void;
  children?: ComponentChildren;
}

export function Notice({ text, icon: Icon = Info, onRead, children }: Props) {
  return (
    <div class="concern">
      <Icon />
      <p class="lines" role="status">
        {text}
      </p>
      {children}
      {onRead && (
        <button type="button" class="icon" aria-label={common.close()} onClick={onRead}>
          <X />
        </button>
      )}
    </div>
  );
}
