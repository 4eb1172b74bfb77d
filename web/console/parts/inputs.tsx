import { Search } from "lucide-preact";
import type { ComponentProps } from "preact";
import { useState } from "preact/hooks";
import { localInput } from "../../src/language/format";
import { Text } from "../../src/parts/fields";

interface SelectProps<Value> {
  label: string;
  name?: string;
  options: readonly (readonly [Value, string])[];
  initial?: Value;
  onChange?(value: NoInfer<Value>): void;
}

export function Select<Value extends string | number>({ label, name, options, initial, onChange }: SelectProps<Value>) {
  const [value, setValue] = useState(initial ?? options[0]?.[0]);
  const choose = (index: number) => {
    const [chosen] = options[index] as readonly [Value, string];
    setValue(chosen);
    onChange?.(chosen);
  };
  return (
    <label class="text">
      <span>{label}</span>
      <select name={name} value={value} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
        {options.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Not `type="number"`, which refuses Arabic digits and changes under the mouse's wheel. */
export function Whole({ label, name, initial }: { label: string; name: string; initial?: number | bigint }) {
  return (
    <Text
      label={label}
      name={name}
      inputMode="numeric"
      autocomplete="off"
      required
      defaultValue={initial?.toString()}
    />
  );
}

export function Check({ label, name, initial }: { label: string; name: string; initial?: boolean }) {
  return (
    <label class="switch">
      <span>{label}</span>
      <input type="checkbox" name={name} defaultChecked={initial} />
    </label>
  );
}

/** A moment on this device's clock. */
export function When({
  label,
  name,
  atMs,
  required,
}: {
  label: string;
  name: string;
  atMs?: number | bigint;
  required?: boolean;
}) {
  return (
    <Text
      label={label}
      name={name}
      type="datetime-local"
      required={required}
      defaultValue={atMs ? localInput(Number(atMs)) : ""}
    />
  );
}

export function Paragraph({ label, ...area }: { label: string } & ComponentProps<"textarea">) {
  return (
    <label class="text">
      <span>{label}</span>
      <textarea rows={3} required {...area} />
    </label>
  );
}

interface SearchProps {
  label: string;
  action: string;
  initial?: string;
  onSearch(text: string): void;
}

/** It asks on Enter and not at each key, because each read is logged. */
export function SearchBox({ label, action, initial, onSearch }: SearchProps) {
  return (
    <form
      class="search-box"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(String(new FormData(event.currentTarget).get("sought")).trim());
      }}
    >
      <input
        type="search"
        name="sought"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        maxLength={200}
        defaultValue={initial}
      />
      <button type="submit" class="icon" aria-label={action}>
        <Search />
      </button>
    </form>
  );
}
