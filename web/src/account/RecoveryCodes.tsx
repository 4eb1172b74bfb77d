import { Copy, Download } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { session } from "../api/session";
import { Dialog } from "../parts/Dialog";
import { download } from "../parts/download";
import { codes as words } from "../words/account";

/** The codes are never shown again, so only the button closes this, and no stray tap. */
export function RecoveryCodes({ codes, onSaved }: { codes: readonly string[]; onSaved(): void }) {
  const list = useRef<HTMLUListElement>(null);
  const [note, setNote] = useState<() => string>();
  const heading = words.fileHeading({ name: session.value?.username ?? "" });
  const text = [heading, `${location.origin}/account/code`, "", ...codes, ""].join("\n");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setNote(() => words.copied);
    } catch {
      // Browsers keep the clipboard from pages that are not on HTTPS.
      if (list.current) getSelection()?.selectAllChildren(list.current);
      setNote(() => words.selected);
    }
  };
  return (
    <Dialog title={words.title()}>
      <p>{words.keepThem()}</p>
      <ul ref={list} class="recovery-codes">
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <div class="buttons">
        <button type="button" class="button" onClick={copy}>
          <Copy />
          {words.copy()}
        </button>
        <button type="button" class="button" onClick={() => download("taheet-recovery-codes.txt", text)}>
          <Download />
          {words.download()}
        </button>
      </div>
      <small class="centred" role="status">
        {note?.()}
      </small>
      <button type="button" class="button primary" onClick={onSaved}>
        {words.saved()}
      </button>
    </Dialog>
  );
}
