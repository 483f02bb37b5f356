export function MethodsText({ paragraph, references }: { paragraph: string; references: string[] }) {
  return (
    <>
      <p class="prose">{paragraph}</p>
      {references.length > 0 && (
        <ul class="references" aria-label="References">
          {references.map((reference) => (
            <li key={reference}>{reference}</li>
          ))}
        </ul>
      )}
    </>
  );
}
