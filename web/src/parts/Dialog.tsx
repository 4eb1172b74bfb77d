import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { common } from "../words/common";
import { Form } from "./fields";

interface Props {
  title: string;
  /** Left out for a question that must be answered. */
  onClose?: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it, rather than just removing it, is what gives the focus back.
    return () => dialog?.close();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop, and Escape does the same.
    <dialog
      ref={ref}
      aria-labelledby={heading}
      onCancel={(event) => {
        event.preventDefault();
        onClose?.();
      }}
      onClose={() => ref.current?.isConnected && ref.current.showModal()}
      onClick={(event) => event.target === ref.current && onClose?.()}
    >
      <div class="stack">
        <header>
          <h2 id={heading} tabIndex={-1} autofocus>
            <bdi>{title}</bdi>
          </h2>
          {onClose && (
            <button type="button" class="icon" aria-label={common.close()} onClick={onClose}>
              <X />
            </button>
          )}
        </header>
        {children}
      </div>
    </dialog>
  );
}

interface ConfirmProps extends Props {
  action: string;
  onConfirm(field: (name: string) => string): Promise<unknown>;
  onClose(): void;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form tone="danger" action={action} onSubmit={(field) => onConfirm(field).then(onClose)}>
        {children}
      </Form>
      <button type="button" class="button" onClick={onClose}>
        {common.cancel()}
      </button>
    </Dialog>
  );
}
