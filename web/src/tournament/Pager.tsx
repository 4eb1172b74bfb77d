import { ChevronLeft, ChevronRight } from "lucide-preact";
import { tournaments as words } from "../words/tournaments";

interface Props {
  /** Each is left out where there is no such page. */
  onPrevious?: () => void;
  onNext?: () => void;
}

/** A live list shows one page at a time, so that it costs the same whatever its length. It ends a `.paged`. */
export function Pager({ onPrevious, onNext }: Props) {
  if (!onPrevious && !onNext) return null;
  // Not `disabled`, which would take the focus from whoever has reached the last page.
  const turning = (turn?: () => void) => ({
    type: "button" as const,
    "aria-disabled": !turn,
    onClick: ({ currentTarget }: { currentTarget: Element }) => {
      turn?.();
      if (turn) currentTarget.closest(".paged")?.scrollIntoView({ block: "start" });
    },
  });
  return (
    <div class="buttons">
      <button class="button" {...turning(onPrevious)}>
        <ChevronLeft class="with-text" />
        {words.previous()}
      </button>
      <button class="button" {...turning(onNext)}>
        {words.next()}
        <ChevronRight class="with-text" />
      </button>
    </div>
  );
}
