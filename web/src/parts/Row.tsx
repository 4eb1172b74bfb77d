import { ChevronRight } from "lucide-preact";

type Target = { href: string } | { onClick(): void; "aria-busy"?: boolean };

/** A line of a `.list` that leads somewhere or does something. It points onward unless it has an icon. */
export function Row({
  title,
  note,
  icon: Icon,
  ...target
}: { title: string; note?: string | false; icon?: typeof ChevronRight } & Target) {
  const inside = (
    <>
      {Icon && <Icon />}
      <span class="lines">
        <b>
          <bdi>{title}</bdi>
        </b>
        {note && <small>{note}</small>}
      </span>
      {!Icon && <ChevronRight class="with-text" />}
    </>
  );
  return "href" in target ? (
    <a class="row action" {...target}>
      {inside}
    </a>
  ) : (
    <button type="button" class="row action" {...target}>
      {inside}
    </button>
  );
}
