/** A name that is cut short where there is no room, but never loses the number that tells it from a namesake. */
export function Name({ text }: { text: string }) {
  const [, name, number] = text.match(/^(.+) (\(\d{1,2}\))$/) ?? [];
  if (!number) return <bdi class="name">{text}</bdi>;
  return (
    <bdi class="name numbered">
      <span>{name}</span> <span>{number}</span>
    </bdi>
  );
}
