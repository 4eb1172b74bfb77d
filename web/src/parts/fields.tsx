import type { Signal } from "@preact/signals";
import { Minus, Plus } from "lucide-preact";
import type { ComponentChildren, ComponentProps } from "preact";
import { useId, useState } from "preact/hooks";
import { refusalOf } from "../api/refusal";
import { common } from "../words/common";
import { explain } from "../words/reasons";
import { useAction } from "./notices";
import { WayOn } from "./WayOn";

interface Field<Value> {
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

export function Choice<Value extends string | number>(
  props: Field<Value> & { options: [Value, string][]; bare?: boolean },
) {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend class={props.bare ? "spoken" : ""}>{props.label}</legend>
      <div>
        {props.options.map(([value, text]) => (
          <label key={value}>
            <input type="radio" name={name} checked={value === props.value} onChange={() => props.onChange(value)} />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Stepper({ label, value, onChange, min, max }: Field<number> & { min: number; max: number }) {
  const step = (by: number) => onChange(Math.max(min, Math.min(max, value + by)));
  return (
    <div class="stepper">
      <span>{label}</span>
      <button
        type="button"
        class="icon"
        aria-label={common.fewer({ what: label })}
        aria-disabled={value <= min}
        onClick={() => step(-1)}
      >
        <Minus />
      </button>
      <output aria-label={label}>{value}</output>
      <button
        type="button"
        class="icon"
        aria-label={common.greater({ what: label })}
        aria-disabled={value >= max}
        onClick={() => step(1)}
      >
        <Plus />
      </button>
    </div>
  );
}

export function Switch({ label, value, onChange }: Field<boolean>) {
  return (
    <label class="switch">
      <span>{label}</span>
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
    </label>
  );
}

export function Preference({ label, setting }: { label: string; setting: Signal<boolean> }) {
  const set = (on: boolean) => {
    setting.value = on;
  };
  return <Switch label={label} value={setting.value} onChange={set} />;
}

/** For a field that a phone's keyboard must not improve on. */
export const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: false, required: true } as const;

export function Text({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label class="text">
      <span>{label}</span>
      <input {...input} />
    </label>
  );
}

interface FormProps {
  action: string;
  /** Gets the named inputs' values. A refusal is shown in the form. */
  onSubmit(field: (name: string) => string): Promise<unknown>;
  tone?: "primary" | "danger" | "";
  inline?: boolean;
  children?: ComponentChildren;
}

export function Form({ action, onSubmit, tone = "primary", inline, children }: FormProps) {
  const [error, setError] = useState<unknown>();
  const [busy, run] = useAction(setError);
  return (
    <form
      class={inline ? "inline" : "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        setError(undefined);
        run(() => onSubmit((name) => String(data.get(name) ?? "")));
      }}
    >
      {children}
      {error !== undefined && (
        <p class="problem" role="alert">
          {explain(error)}
        </p>
      )}
      {error !== undefined && <WayOn reason={refusalOf(error).reason} />}
      <button type="submit" class={`button ${tone}`} aria-busy={busy}>
        {action}
      </button>
    </form>
  );
}
