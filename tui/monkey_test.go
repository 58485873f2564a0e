package tui

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"edgewise/core/engine"
	"edgewise/sessions"
)

// Whatever is pressed, whenever, and at any size, the frame fits the window and nothing panics.
func TestRandomKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	special := []rune{tea.KeyEnter, tea.KeyEnter, tea.KeyEscape, tea.KeyEscape, tea.KeyTab, tea.KeyDown, tea.KeyDown, tea.KeyUp, tea.KeyLeft, tea.KeyRight, tea.KeyEnd, tea.KeyBackspace}
	const letters = "1234bragevRnmtpcdyiSCwwVN,+<>=!/:?[]HJKL ou5"
	for seed := range uint64(12) {
		random, messages := rand.New(rand.NewPCG(seed, 1)), make(chan tea.Msg, 1<<16)
		path := []string{"example:marks", "example:lawn", "absent.csv", "example:ecoli"}[seed%4]
		m, err := newModel(t.Context(), Options{Path: path, State: sessions.State(t.TempDir()), Workers: 1, Settings: engine.Settings{"replicates": 4}})
		if err != nil {
			t.Fatal(err)
		}
		update := func(msg tea.Msg) {
			commands, isBatch := msg.(tea.BatchMsg)
			if !isBatch {
				_, command := m.Update(msg)
				commands = append(commands, command)
			}
			for _, command := range commands {
				if command != nil {
					go func() { messages <- command() }()
				}
			}
		}
		for step := range 700 {
			switch letter := letters[random.IntN(len(letters))]; random.IntN(40) {
			case 0:
				update(tea.WindowSizeMsg{Width: random.IntN(130), Height: random.IntN(45)})
			case 1:
				update(tea.MouseClickMsg{X: random.IntN(m.width), Y: random.IntN(m.height)})
			case 2, 3:
				time.Sleep(2 * time.Millisecond) // lets some work finish
			default:
				if update(tea.KeyPressMsg{Code: rune(letter), Text: string(letter)}); random.IntN(3) > 0 {
					update(tea.KeyPressMsg{Code: special[random.IntN(len(special))]})
				}
			}
			for len(messages) > 0 {
				update(<-messages)
			}
			lines := strings.Split(m.View().Content, "\n")
			for _, line := range lines {
				if len(lines) > m.height || ansi.StringWidth(line) > max(m.width, 3) || strings.Contains(line, "internal fault") {
					t.Fatalf("seed %d, step %d, %d × %d:\n%s", seed, step, m.width, m.height, strings.Join(lines, "\n"))
				}
			}
		}
		m.closing.Wait()
		m.work.touched.Store(false)
		if err := m.work.close(); err != nil {
			t.Error(err)
		}
	}
}
