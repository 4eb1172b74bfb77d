import { Ban, Flag, MessageCircleOff } from "lucide-preact";
import { useState } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { Dialog } from "../parts/Dialog";
import { notify, useAction } from "../parts/notices";
import { Row } from "../parts/Row";
import { safety } from "../words/conduct";
import { explain } from "../words/reasons";
import { refreshAvoided, setBlocked, setMuted, standingWith } from "./avoided";
import { ReportForm } from "./ReportForm";
import { isPerson, type LoungeTitle, type Person, type Subject, showSubjects, subjectsInDialog } from "./subjects";

const close = () => showSubjects([]);

function PersonDialog({ person }: { person: Person }) {
  const [report, setReport] = useState<"writing" | "sent">();
  const [error, setError] = useState<unknown>();
  const [busy, run] = useAction(setError);
  useLoad(refreshAvoided);
  const { playerId, name } = person;
  const { blocked, muted } = standingWith(playerId);
  const change = (set: typeof setMuted, on: boolean) => {
    setError(undefined);
    run(() => set(playerId, on));
  };
  if (report === "writing") {
    return (
      <Dialog key="report" title={safety.reportOf({ name })} onClose={() => setReport(undefined)}>
        <ReportForm subject={person} onSent={() => setReport("sent")} />
      </Dialog>
    );
  }
  return (
    <Dialog key="person" title={name} onClose={close}>
      {report === "sent" && (
        <p class="caution" role="status">
          {safety.reported()}
        </p>
      )}
      <div class="list">
        <Row
          icon={MessageCircleOff}
          title={muted ? safety.unmute() : safety.mute()}
          note={muted ? safety.isMuted() : safety.muteMeans()}
          aria-busy={busy}
          onClick={() => change(setMuted, !muted)}
        />
        <Row
          icon={Ban}
          title={blocked ? safety.unblock() : safety.block()}
          note={blocked ? safety.isBlocked() : safety.blockMeans()}
          aria-busy={busy}
          onClick={() => change(setBlocked, !blocked)}
        />
        <Row icon={Flag} title={safety.report()} note={safety.reportMeans()} onClick={() => setReport("writing")} />
      </div>
      {error !== undefined && (
        <p class="problem" role="alert">
          {explain(error)}
        </p>
      )}
      <small>{safety.notTold()}</small>
    </Dialog>
  );
}

function TitleDialog({ title }: { title: LoungeTitle }) {
  const thank = () => {
    close();
    notify(safety.reported());
  };
  return (
    <Dialog title={safety.reportOf({ name: title.seenText })} onClose={close}>
      <ReportForm subject={title} onSent={thank} />
    </Dialog>
  );
}

/** Reporting, muting and blocking, over whichever screen asked for it. */
export function SafetyDialog() {
  const subjects = subjectsInDialog.value;
  const [first, second] = subjects;
  if (!first) return null;
  if (!second) return isPerson(first) ? <PersonDialog person={first} /> : <TitleDialog title={first} />;
  return (
    <Dialog title={safety.open()} onClose={close}>
      <div class="list">
        {subjects.map((each) => (
          <Row
            title={isPerson(each) ? each.name : each.seenText}
            note={!isPerson(each) && safety.theTitle()}
            onClick={() => showSubjects([each])}
          />
        ))}
      </div>
    </Dialog>
  );
}

interface ButtonProps {
  subjects: Subject[];
  /** Only the flag, where there is no room for words. */
  compact?: boolean;
  onOpen?: () => void;
}

export function SafetyButton({ subjects, compact, onOpen }: ButtonProps) {
  if (!subjects.length) return null;
  const open = () => {
    onOpen?.();
    showSubjects(subjects);
  };
  return (
    <button type="button" class={compact ? "button compact" : "button"} onClick={open}>
      <Flag />
      <span class={compact ? "spoken" : ""}>{safety.open()}</span>
    </button>
  );
}
