import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type ButtonProps } from "./Button.tsx";
import { Icon, type IconName } from "./Icon.tsx";

interface PopoverProps extends Pick<ButtonProps, "icon" | "label" | "look" | "class" | "disabled"> {
  /** The text of the button that opens it. */
  text?: ComponentChildren;
  /** Rendered only while open. Activating anything with a `data-closes` attribute closes it. */
  children: ComponentChildren;
}

const MARGIN = 8;

/** Puts the panel under its button, or above when there is more room, and keeps it on screen. */
export function place(panel: HTMLElement, button: HTMLElement): void {
  const anchor = button.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = clientHeight - anchor.bottom - 2 * MARGIN;
  const above = anchor.top - 2 * MARGIN;
  const flips = panel.scrollHeight > below && above > below;
  const start = anchor.left > clientWidth / 2 ? anchor.right - panel.offsetWidth : anchor.left;
  panel.style.maxHeight = `${flips ? above : below}px`;
  panel.style.left = `${Math.max(MARGIN, Math.min(start, clientWidth - panel.offsetWidth - MARGIN))}px`;
  panel.style.top = `${flips ? anchor.top - panel.offsetHeight - 4 : anchor.bottom + 4}px`;
}

/** A button that opens a panel in the top layer. Escape, a click outside and tabbing away close it. */
export function Popover({ text, children, ...button }: PopoverProps): VNode {
  const trigger = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const [from, to] = [trigger.current, panel.current];
    if (!from || !to) return;
    from.popoverTargetElement = to;
    if (!open) return;
    const follow = (): void => place(to, from);
    const observer = new ResizeObserver(follow);
    observer.observe(to);
    const closed = new AbortController();
    for (const type of ["scroll", "resize"]) addEventListener(type, follow, { signal: closed.signal });
    return () => {
      observer.disconnect();
      closed.abort();
    };
  }, [open]);

  function closeOnChoice(event: Event): void {
    if ((event.target as Element).closest("[data-closes]")) panel.current?.hidePopover();
  }

  function closeOnLeaving({ relatedTarget }: FocusEvent): void {
    const inside = relatedTarget === trigger.current || panel.current?.contains(relatedTarget as Node);
    if (relatedTarget && !inside) panel.current?.hidePopover();
  }

  // The contents go before the browser can hand the focus back from them.
  function toggle({ newState }: ToggleEvent): void {
    if (newState === "closed" && panel.current?.matches(":focus-within")) trigger.current?.focus();
    setOpen(newState === "open");
  }

  function moveAmongItems(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const items = [...(panel.current?.querySelectorAll<HTMLElement>(".menu-item:not(:disabled)") ?? [])];
    if (!step || items.length === 0 || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    const at = items.indexOf(event.target as HTMLElement);
    items.at(at < 0 && step < 0 ? -1 : (at + step) % items.length)?.focus();
  }

  return (
    <span class="popover-host">
      <Button {...button} ref={trigger} aria-expanded={open} onKeyDown={moveAmongItems}>
        {text && (
          <>
            {text}
            <Icon name="chevronDown" />
          </>
        )}
      </Button>
      <div
        ref={panel}
        popover="auto"
        class="popover"
        onBeforeToggle={toggle}
        onClickCapture={closeOnChoice}
        onFocusOut={closeOnLeaving}
        onKeyDownCapture={moveAmongItems}
      >
        {open && children}
      </div>
    </span>
  );
}

interface MenuItemProps {
  icon?: IconName;
  /** A second, quieter line. */
  note?: string;
  disabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** An action inside a Popover, which closes once it is chosen. */
export function MenuItem({ icon, note, children, ...rest }: MenuItemProps): VNode {
  return (
    <button type="button" class="menu-item" data-closes {...rest}>
      {icon && <Icon name={icon} />}
      <span>
        {children}
        {note && <small>{note}</small>}
      </span>
    </button>
  );
}
