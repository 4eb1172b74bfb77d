import type { ComponentChildren } from "preact";
import { useErrorBoundary, useId } from "preact/hooks";
import { Empty } from "../../src/parts/Loaded";
import { reasonText } from "../../src/words/reasons";

export function Panel({
  title,
  acts,
  children,
}: {
  title: string;
  acts?: ComponentChildren;
  children: ComponentChildren;
}) {
  const heading = useId();
  const [crash] = useErrorBoundary((error) => reportError(error));
  return (
    <section class="panel stack" aria-labelledby={heading}>
      <header>
        <h2 id={heading}>{title}</h2>
        <div class="acts">{acts}</div>
      </header>
      {crash ? <Empty text={reasonText("INTERNAL")} /> : children}
    </section>
  );
}

type Fact = [name: string, value: ComponentChildren];

/** Named values, as lines or, if `large`, as tiles. */
export function Facts({ of, large }: { of: (Fact | false)[]; large?: boolean }) {
  return (
    <dl class={large ? "tiles" : "particulars"}>
      {of.map(
        (fact) =>
          fact && (
            <div>
              <dt>{fact[0]}</dt>
              <dd>{fact[1]}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export type Tone = "" | "gold" | "red" | "green";

export const Tag = ({ tone = "", children }: { tone?: Tone; children: ComponentChildren }) => (
  <span class={`tag ${tone}`}>{children}</span>
);
