#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using static Tropism.Native;

namespace Tropism
{
    /// <summary>The first three are lines, and the last two are ways. A later release may add to these.</summary>
    public enum Topic : uint { Sight, Shot, Walk, Distance, Route }

    /// <summary>What a bot wants to know. An end that is an entity is exactly the position that the game gave it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Question
    {
        /// <summary>The bot.</summary>
        public ulong Id { get; }
        public Topic Topic { get; }
        /// <summary>How far the line or the way must keep from what would block it.</summary>
        public float Clearance { get; }
        public Vector2 From { get; }
        public Vector2 To { get; }
    }

    public sealed unsafe partial class World
    {
        Question[] questions = Array.Empty<Question>();

        /// <summary>
        /// Makes bots ask the game about up to so many lines and ways in each step. With 0, the level answers that kind.
        /// </summary>
        public void SetQuestionBudget(uint lines, uint ways) => Check(tropism_set_question_budget(handle, lines, ways));

        /// <summary>What bots asked in the last step. One with no answer is listed again while it matters.</summary>
        public Span<Question> Questions()
        {
            Check(tropism_questions(handle, out var raw, out var count));
            var filled = Room(ref questions, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(raw[i]);
            return filled;
        }

        /// <summary>
        /// Says whether a line is clear, or a way gets to its end. A way that does not ends as near as it gets. Its
        /// <paramref name="length"/> is for one that climbs: with 0, it is measured along the corners.
        /// </summary>
        public void Answer(in Question question, bool isOpen, ReadOnlySpan<Vector2> corners = default, float length = 0)
        {
            fixed (Vector2* first = &First(corners))
            {
                var answer = new Native.Answer { Question = question, IsOpen = isOpen ? 1u : 0u, Length = length };
                answer.Corners = first;
                answer.CornerCount = corners.Length;
                Check(tropism_answer(handle, &answer, 1));
            }
        }
    }
}
