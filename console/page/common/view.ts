import { LitElement, type nothing, type TemplateResult } from 'lit';

export type Content = TemplateResult | typeof nothing | string | undefined | Content[];

/** Without a shadow root, so that one style sheet serves the page and labels can name any element. */
export class View extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Moves the focus after the next render. Call it when the focused element is about to leave the page. */
  protected async focusOn(selector: string): Promise<void> {
    await this.updateComplete;
    this.querySelector<HTMLElement>(selector)?.focus();
  }
}

export function valueOf({ target }: Event): string {
  return (target as HTMLInputElement).value;
}
