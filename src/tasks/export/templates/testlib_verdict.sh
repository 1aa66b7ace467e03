# Turns testlib's $status and message into Kattis's status and score. Where part of a case's points
# can be earned, the arguments after FEEDBACK are WORTH FULL FILE: the points that the checker gives
# for a right answer (0 for all or nothing), the score that stands for those, and the file it goes in.
awk -v status="$status" -v worth="${4:-0}" -v full="$5" -v file="${6:+$3/$6}" '
    !said && /^(ok|wrong|FAIL|points|unexpected eof|partially correct) / { said = $0 }
    END {
        split(said, word, /[ ()]+/)
        if (word[1] == "partially" && (status == word[3] % 256 || status == (word[3] + 50) % 256))
            share = word[3] / 100
        else if (status == 7) share = worth > 0 ? word[2] / worth : 0
        else if (status == 0) share = 1
        else if (status == 1 || status == 2 || status == 4 || status == 8) share = 0
        else exit 1
        if (share > 1.005) exit 1
        if (share <= 0 || share < 1 && worth == 0) exit 43
        if (file != "") printf "%.9f\n", (share > 1 ? 1 : share) * full > file
        exit 42
    }' "$3/judgemessage.txt"
