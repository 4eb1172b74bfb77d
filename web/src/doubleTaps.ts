// The first tap of a double tap often changes the screen, and the second then lands on something that nobody chose.

const DOUBLE_TAP_MS = 350;
const FINGER_PX = 30;

/** Drops the second tap of a pair when it falls on another control than the first. */
export function guardDoubleTaps(): void {
  let touched = false;
  let last: { click: MouseEvent; control: Element | null } | undefined;
  const noteTouch = ({ pointerType }: PointerEvent) => {
    touched = pointerType === "touch";
  };
  const check = (click: MouseEvent) => {
    // A key or a script makes a click with no count.
    if (!click.detail || !(click.target instanceof Element)) return;
    const control = click.target.closest("a, button, label, summary, dialog");
    const first = last;
    last = { click, control };
    if (!first?.control || first.control === control) return;
    // Browsers count a mouse's clicks, but not all of them count a finger's.
    const near = Math.hypot(click.clientX - first.click.clientX, click.clientY - first.click.clientY) < FINGER_PX;
    if (touched ? near && click.timeStamp - first.click.timeStamp < DOUBLE_TAP_MS : click.detail > 1) {
      click.preventDefault();
      click.stopImmediatePropagation();
    }
  };
  addEventListener("pointerdown", noteTouch, { capture: true });
  addEventListener("click", check, { capture: true });
}
