import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Browsers give no clipboard to a page on plain HTTP off localhost. There the command is shown, to copy by hand. */
export function CopyCurl({ command }: { command: string }): VNode {
  const [last, setLast] = useState<{ command: string; copied: boolean }>();
  const copied = last?.command === command ? last.copied : undefined;
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), [last]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(command);
      setLast({ command, copied: true });
    } catch {
      setLast({ command, copied: false });
    }
  }

  return (
    <>
      <button type="button" onClick={copy}>
        Copy as curl
      </button>
      <p class="hint" role="status">
        {copied === true && "Copied."}
        {copied === false &&
          "The browser keeps this page from the clipboard. The command is selected, for you to copy."}
      </p>
      {copied === false && (
        <textarea
          ref={box}
          aria-label="curl command"
          readOnly
          rows={8}
          value={command}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </>
  );
}
