package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
)

func (p *program) doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "doctor", Short: "Check all that Descry needs, and say how to mend what fails", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			report := struct {
				OK     bool               `json:"ok"`
				Checks []narrator.Finding `json:"checks"`
			}{OK: true}
			narrator.Examine(command.Context(), p.Folders, func(found narrator.Finding) {
				if report.OK, report.Checks = report.OK && found.Health != narrator.Failing, append(report.Checks, found); !asJSON {
					err = errors.Join(err, p.result(false, nil, narrator.Found(found)))
				}
			})
			if asJSON {
				err = p.result(true, report, "")
			}
			if err == nil && !report.OK {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one object of JSON")
	return command
}
