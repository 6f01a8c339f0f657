const settleAfter = 400;

/**
 * Makes a double click or tap count once. By its second half another button may be under the pointer: an option of the
 * next question, Resume in place of Pause, or the yes of a dialog.
 */
export function ignoreSecondClicks(): void {
  const { classList } = document.documentElement;
  function clicked(event: MouseEvent): void {
    // A click with no count comes from the keyboard.
    if (event.detail === 0 || !(event.target as Element).closest("button")) return;
    if (event.detail > 1) {
      event.preventDefault();
      return event.stopPropagation();
    }
    // Not every browser counts taps, so for a moment the style sheet lets no button be pressed.
    classList.add("settling");
    setTimeout(() => classList.remove("settling"), settleAfter);
  }
  addEventListener("click", clicked, { capture: true });
}
