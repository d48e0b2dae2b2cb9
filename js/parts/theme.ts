/** Light or dark, as the host is. */

const DARK = '[data-jp-theme-light="false"], .vscode-dark, .dark, .theme-dark, [theme="dark"]';

export function followTheme(root: HTMLElement, signal: AbortSignal, onchange: (theme: string) => void): void {
  const update = () => {
    const theme = document.body.closest(DARK) ? "dark" : "light";
    if (root.dataset.theme === theme) return;
    root.dataset.theme = theme;
    onchange(theme);
  };
  const observer = new MutationObserver(update);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  update();
}
