/**
 * Makes a double click, or an Enter key that is held down, press a button or a link once. By the second press the page
 * has changed: Resume has become Suspend, or another view's button is under the pointer.
 */
export function ignoreRepeatedPresses(): void {
  const ignore = (event: Event): void => {
    if (!(event.target as Element).closest('button, a')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', (event) => event.detail > 1 && ignore(event), { capture: true });
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && ignore(event), { capture: true });
}
